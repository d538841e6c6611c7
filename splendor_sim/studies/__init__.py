"""The questions that the toolkit answers. Each has its public function, result and report."""
