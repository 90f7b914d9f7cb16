CREATE TABLE schedules (
    id              INTEGER PRIMARY KEY AUTOINCREMENT,
    uuid            TEXT NOT NULL,
    task            TEXT NOT NULL,
    cron_expression TEXT NOT NULL,
    description     TEXT,
    enabled         INTEGER NOT NULL DEFAULT 1,
    last_run        INTEGER,
    next_run        INTEGER, -- NULL if Crow is not going to fire it
    created_at      INTEGER NOT NULL,
    updated_at      INTEGER NOT NULL
) STRICT;

CREATE INDEX schedules_due ON schedules (next_run);

CREATE TABLE notifications (
    id            INTEGER PRIMARY KEY AUTOINCREMENT,
    uuid          TEXT NOT NULL,
    type          TEXT NOT NULL COLLATE NOCASE,
    title         TEXT NOT NULL,
    body          TEXT,
    source        TEXT,
    priority      TEXT NOT NULL,
    action_url    TEXT,
    metadata      TEXT,
    schedule_id   INTEGER,
    firings       INTEGER NOT NULL DEFAULT 1,
    is_read       INTEGER NOT NULL DEFAULT 0,
    is_dismissed  INTEGER NOT NULL DEFAULT 0,
    snoozed_until INTEGER,
    expires_at    INTEGER,
    created_at    INTEGER NOT NULL
) STRICT;

CREATE INDEX notifications_of_schedule ON notifications (schedule_id) WHERE schedule_id IS NOT NULL;
CREATE INDEX notifications_expiring ON notifications (expires_at) WHERE expires_at IS NOT NULL;
CREATE INDEX notifications_seen ON notifications (is_dismissed DESC, created_at) WHERE is_dismissed OR is_read;

-- Without its one row, every type is enabled.
CREATE TABLE notification_settings (
    id            INTEGER PRIMARY KEY CHECK (id = 1),
    types_enabled TEXT NOT NULL
) STRICT;
