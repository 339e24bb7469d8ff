"""Many files at once: workers, and the records that come out."""
