CREATE TABLE prospects (
    id                    INTEGER PRIMARY KEY AUTOINCREMENT,
    uuid                  TEXT NOT NULL,
    tea_id                TEXT NOT NULL UNIQUE,
    name                  TEXT NOT NULL,
    org_type              TEXT,
    esc_region            INTEGER,
    county                TEXT,
    total_students        INTEGER,
    charter_status        TEXT,
    has_capstone_analysis INTEGER NOT NULL DEFAULT 0,
    stage                 TEXT NOT NULL,
    notes                 TEXT,
    last_pipeline_action  TEXT,
    last_action_at        INTEGER,
    prospectus_file       TEXT, -- a name without its folder, so that the data folder can move
    created_at            INTEGER NOT NULL,
    updated_at            INTEGER NOT NULL -- the change stamp: every edit raises it
) STRICT;

CREATE INDEX prospects_by_stage ON prospects (stage, updated_at);
CREATE INDEX prospects_pending ON prospects (stage, has_capstone_analysis DESC, created_at)
    WHERE last_pipeline_action IS NULL;
