from django.db import models


class SiteKey(models.Model):
    """The fingerprint of the site's secret key, in one row. Each process compares its own key with it."""

    fingerprint = models.CharField(max_length=64)


class RequestCount(models.Model):
    """How many requests with one route, method, status and duration the site's web processes have answered."""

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
