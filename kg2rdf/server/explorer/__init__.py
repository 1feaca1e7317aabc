"""The data behind the explorer's views. Its routes and their JSON are private."""
