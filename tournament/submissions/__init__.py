"""What was handed in, and by whom: folders, zips, downloads, rosters and notebooks."""
