"""160 signed-in people at work in a project of 11,500 tasks, against a real `goldsmith serve` on loopback.

Run it from the project's root, with DATABASE_URL and REDIS_URL set: python -m benchmarks.people
"""
