from hypothesis import HealthCheck, settings


def seeded(examples):
    """Hypothesis settings that try the same examples on every run, and never time them."""
    return settings(
        max_examples=examples,
        derandomize=True,
        database=None,
        deadline=None,
        suppress_health_check=list(HealthCheck),
    )
