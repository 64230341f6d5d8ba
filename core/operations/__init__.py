"""What whoever runs the site needs: health checks, metrics, and the workers and their jobs."""
