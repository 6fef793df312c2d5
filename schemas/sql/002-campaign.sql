-- Entry links, quality control and pay. Money is in whole cents of the project's one currency.

-- Entry -----------------------------------------------------------------------------------------

CREATE TABLE link (
    id INTEGER PRIMARY KEY,
    kind TEXT NOT NULL CHECK (kind IN ('personal', 'prolific', 'connect', 'external')),
    name TEXT, -- NULL for a personal link, which goes by its worker's name
    secret_sha256 TEXT NOT NULL UNIQUE,
    expires_at INTEGER NOT NULL,
    closed INTEGER NOT NULL DEFAULT 0,
    max_workers INTEGER NOT NULL,
    max_images INTEGER NOT NULL, -- for each worker
    -- The rest is for platforms, and fixed, because the study there states it too.
    bundle_size INTEGER,
    cents_per_task INTEGER,
    reward_cents INTEGER, -- what the platform pays on approval
    fee_percent REAL,
    minimum_hourly_cents INTEGER,
    idle_minutes REAL,
    code TEXT,
    partial_code TEXT,
    redirect_url TEXT,
    submit_hosts TEXT,  -- JSON
    payout_header TEXT, -- JSON
    reconciled_at INTEGER,
    revision INTEGER NOT NULL DEFAULT 1,
    created_at INTEGER NOT NULL
) STRICT;

-- A link that has rows here admits only these ids.
CREATE TABLE link_guest (
    link_id INTEGER NOT NULL REFERENCES link,
    platform_id TEXT NOT NULL COLLATE NOCASE,
    PRIMARY KEY (link_id, platform_id)
) STRICT, WITHOUT ROWID;

-- A worker's place in the campaign, from their entry or first claim.
CREATE TABLE enrolment (
    worker_id INTEGER PRIMARY KEY REFERENCES account,
    link_id INTEGER REFERENCES link,
    platform_id TEXT COLLATE NOCASE,    -- personal; unproven
    unbound INTEGER NOT NULL DEFAULT 0, -- the next visit with that id gets the token
    purse_id INTEGER REFERENCES purse,  -- where new work is credited
    images INTEGER NOT NULL DEFAULT 0,  -- shown so far; counted only under a link
    standing TEXT NOT NULL CHECK (standing IN ('invited', 'new', 'qualified', 'not_qualified', 'paused')),
    practice_total INTEGER NOT NULL DEFAULT 0,
    practice_done INTEGER NOT NULL DEFAULT 0,
    tests_total INTEGER NOT NULL DEFAULT 0,
    tests_done INTEGER NOT NULL DEFAULT 0,
    gold_due INTEGER NOT NULL DEFAULT 0,     -- a hidden gold task follows this many answers
    judged_after INTEGER NOT NULL DEFAULT 0, -- grades up to this task were forgiven
    accuracy REAL,
    appeal_state TEXT CHECK (appeal_state IN ('open', 'granted', 'refused')),
    appeal TEXT,
    appeal_reply TEXT,
    revision INTEGER NOT NULL DEFAULT 1,
    UNIQUE (platform_id, link_id)
) STRICT;
CREATE INDEX enrolment_by_link ON enrolment (link_id) WHERE link_id IS NOT NULL;

-- Quality ---------------------------------------------------------------------------------------

-- Gold whose answer workers are shown, and which therefore never tests anyone.
CREATE TABLE practice (hit_id INTEGER PRIMARY KEY REFERENCES hit ON DELETE CASCADE) STRICT;

CREATE TABLE grade (
    worker_id INTEGER NOT NULL REFERENCES account,
    task_id INTEGER NOT NULL REFERENCES task ON DELETE CASCADE,
    matched INTEGER NOT NULL,
    drawn INTEGER NOT NULL,
    gold INTEGER NOT NULL,
    PRIMARY KEY (worker_id, task_id)
) STRICT, WITHOUT ROWID;
CREATE INDEX grade_by_task ON grade (task_id);

-- Two workers who gave near-identical answers.
CREATE TABLE lookalike (
    first_id INTEGER NOT NULL REFERENCES account,
    second_id INTEGER NOT NULL REFERENCES account,
    alike INTEGER NOT NULL,      -- such answers since...
    since_task INTEGER NOT NULL, -- ...this task
    image_id INTEGER NOT NULL,   -- the latest example
    state TEXT NOT NULL CHECK (state IN ('watched', 'flagged', 'dismissed')),
    PRIMARY KEY (first_id, second_id),
    CHECK (first_id < second_id)
) STRICT, WITHOUT ROWID;
CREATE INDEX lookalike_flagged ON lookalike (alike) WHERE state = 'flagged';

-- A HIT of boxes that waits, or waited, for a first-round HIT to say whether its classes are present.
CREATE TABLE presence (
    hit_id INTEGER PRIMARY KEY REFERENCES hit ON DELETE CASCADE,
    asked_by INTEGER NOT NULL REFERENCES hit ON DELETE CASCADE,
    present INTEGER
) STRICT;
CREATE INDEX presence_by_asker ON presence (asked_by);

CREATE TABLE presence_vote (
    task_id INTEGER NOT NULL REFERENCES task ON DELETE CASCADE,
    hit_id INTEGER NOT NULL,
    PRIMARY KEY (task_id, hit_id)
) STRICT, WITHOUT ROWID;

-- Pay -------------------------------------------------------------------------------------------

-- The balance of one platform submission (a bundle), or without a platform, of all one person's work.
CREATE TABLE purse (
    id INTEGER PRIMARY KEY,
    account_id INTEGER NOT NULL REFERENCES account,
    payee TEXT, -- the name or platform id; outlives erasure until the money is sent
    earned INTEGER NOT NULL DEFAULT 0,
    paid INTEGER NOT NULL DEFAULT 0,
    task_cents INTEGER NOT NULL DEFAULT 0, -- the part of `earned` that is for tasks
    tasks INTEGER NOT NULL DEFAULT 0,
    checks INTEGER NOT NULL DEFAULT 0, -- those of them that were practice, qualification or gold
    work_ms INTEGER NOT NULL DEFAULT 0,
    opened_at INTEGER NOT NULL,
    active_at INTEGER NOT NULL,
    -- The rest is for bundles.
    link_id INTEGER REFERENCES link,
    submission TEXT COLLATE NOCASE, -- the platform's id for it; empty if it gave none
    submit_host TEXT,
    reserve INTEGER NOT NULL DEFAULT 0, -- set aside while it is open
    fee_basis_points INTEGER NOT NULL DEFAULT 0,
    outcome TEXT CHECK (outcome IN ('finished', 'paused', 'no_tasks', 'left')),
    listed INTEGER, -- whether the platform's list has it; NULL before a check
    verdict TEXT CHECK (verdict IN ('approved', 'returned')), -- whether the platform pays its reward
    cost INTEGER GENERATED ALWAYS AS ((max(earned, reserve) * (10000 + fee_basis_points) + 9999) / 10000),
    CHECK (paid BETWEEN 0 AND earned)
) STRICT;
CREATE INDEX purse_by_account ON purse (account_id);
CREATE INDEX purse_by_link ON purse (link_id, submission) WHERE link_id IS NOT NULL;
CREATE INDEX purse_by_payee ON purse (link_id, payee COLLATE NOCASE) WHERE link_id IS NOT NULL;
CREATE INDEX purse_open ON purse (link_id) WHERE link_id IS NOT NULL AND outcome IS NULL;

-- The sum of purse.cost, so that checking the budget takes no scan.
CREATE TABLE spending (id INTEGER PRIMARY KEY CHECK (id = 1), committed INTEGER NOT NULL) STRICT;
INSERT INTO spending VALUES (1, 0);
CREATE TRIGGER purse_opened AFTER INSERT ON purse WHEN new.cost != 0
BEGIN UPDATE spending SET committed = committed + new.cost WHERE id = 1; END;
CREATE TRIGGER purse_changed AFTER UPDATE OF earned, reserve ON purse WHEN new.cost != old.cost
BEGIN UPDATE spending SET committed = committed + new.cost - old.cost WHERE id = 1; END;

CREATE TABLE payout (
    id INTEGER PRIMARY KEY,
    link_id INTEGER REFERENCES link, -- NULL: in-house workers and volunteers
    created_at INTEGER NOT NULL,
    sent_at INTEGER
) STRICT;

-- Every cent earned (above zero) and paid (below).
CREATE TABLE ledger (
    id INTEGER PRIMARY KEY,
    at INTEGER NOT NULL,
    purse_id INTEGER NOT NULL REFERENCES purse,
    kind TEXT NOT NULL, -- earned: task, upload, bonus, top_up, lost_work; paid: reward, payment, return (of no cents)
    cents INTEGER NOT NULL,
    subject INTEGER,    -- the task or the image
    payout_id INTEGER REFERENCES payout
) STRICT;
CREATE INDEX ledger_by_payout ON ledger (payout_id) WHERE payout_id IS NOT NULL;
CREATE UNIQUE INDEX ledger_upload ON ledger (subject) WHERE kind = 'upload';
CREATE UNIQUE INDEX ledger_reward ON ledger (purse_id) WHERE kind = 'reward';
CREATE TRIGGER ledger_is_final BEFORE UPDATE ON ledger
BEGIN SELECT RAISE(ABORT, 'the ledger is never overwritten'); END;
