"""The questions that the toolkit answers, each beside its report."""
