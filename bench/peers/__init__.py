"""Programs that do ciyi's jobs with other libraries. `process.peer` runs them."""
