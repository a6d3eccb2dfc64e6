# The archive's one Dagster instance, for `podfacts ui`, `podfacts ingest` and `dagster dev` in this folder.

# Keeps runs and events in $PODFACTS_HOME/dagster, wherever this file is read from. It also chooses the storage, the
# run launcher and the number of concurrent runs, from podfacts.toml and the machine.
instance_class:
  module: podfacts.orchestration.instance
  class: ArchiveInstance

telemetry:
  enabled: false

nux:
  enabled: false

run_monitoring:
  enabled: true
  start_timeout_seconds: 600
  cancel_timeout_seconds: 180
  free_slots_after_run_end_seconds: 60

python_logs:
  python_log_level: INFO
  managed_python_loggers:
    - podfacts

# Progress goes to the event log, and capturing stdout as well would start two processes for every run.
compute_logs:
  module: dagster._core.storage.noop_compute_log_manager
  class: NoOpComputeLogManager

retention:
  schedule:
    purge_after_days: 90
  sensor:
    purge_after_days:
      skipped: 1
      failure: 90
      success: 90
