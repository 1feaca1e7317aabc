"""The command line. It only calls the library and renders what comes back."""
