"""Experiments: TOML files of questions, which `run_experiment` takes from games to a report.

`reading` turns a file into the classes of `model`. `matches`, `cards` and `openings` play a study
and give its figures (`estimates`). `answers`, `tables` and `charts` present those, `pages` and
`index` put them together, and `running` does all of this in order.
"""
