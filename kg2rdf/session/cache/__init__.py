"""What is kept between jobs and between runs, and how it is known to be current."""
