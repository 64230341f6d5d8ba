"""The files of vibrantlabsai/Enterprise-Worlds."""
