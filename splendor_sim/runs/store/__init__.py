"""Run folders: the manifest and the Parquet parts."""
