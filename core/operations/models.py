from django.db import models


class SiteKey(models.Model):
    """One row, by which a process can tell whether its secret key is the site's."""

    fingerprint = models.CharField(max_length=64)


class RequestCount(models.Model):
    """How many requests of one sort the site has answered, in all of its web processes."""

    route = models.CharField(max_length=300)
    method = models.CharField(max_length=10)
    status = models.PositiveSmallIntegerField()
    within_ms = models.PositiveIntegerField()  # The first bucket that they fit, or 0 if they fit none.
    count = models.PositiveBigIntegerField()
    seconds = models.FloatField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["route", "method", "status", "within_ms"], name="one_count_of_a_sort")
        ]
