from django.db import models


class Piece(models.Model):
    """A part of a stored file. All the pieces of one file have the same `parcel`."""

    parcel = models.CharField(max_length=32, db_index=True)
    kept_until = models.DateTimeField(db_index=True)
    content = models.BinaryField()
