from django.db import models


class Piece(models.Model):
    """Part of a parcel. See publishing.job_files.services."""

    parcel = models.CharField(max_length=32, db_index=True)
    kept_until = models.DateTimeField(db_index=True)
    content = models.BinaryField()
