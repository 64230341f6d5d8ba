"""The jobs that workers run for this app."""

from core.jobs import handler
from programme.review import services as review

handler(review.VALIDATE, on_failure=review.follow_job)(review.validate_submission)
