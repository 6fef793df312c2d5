#include "annotator-server/api/app.h"
#include "annotator-server/storage/backup.h"
#include "annotator-server/storage/lock.h"
#include "annotator-server/storage/removals.h"
#include "lib/core/command.h"

#include <unistd.h>

static const char *removals;
static gboolean no_removals;

/* Starting a server on the copy upgrades it and carries out the list, which may be NULL. */
static bool catch_up(const char *folder, const char *list, GError **error)
{
    g_autofree char *list_copy = g_build_filename(folder, DC_REMOVALS_FILE, NULL);
    if (list && !dc_file_copy(list, list_copy, DC_WRITE_DEFAULT, error))
        return false;
    g_autoptr(DcApp) app = dc_app_start(folder, &(DcAppOptions){0}, error);
    return app;
}

/* Either list may be the newer, so both count. */
static bool rebuild(const char *backup, const char *list, const char *folder, GError **error)
{
    size_t files;
    return dc_project_copy(backup, folder, &files, error) && catch_up(folder, list, error) &&
           (!removals || catch_up(folder, removals, error));
}

static bool replace(const char *project, const char *backup, const char *list, bool exists, GError **error)
{
    g_autoptr(GDateTime) now = g_date_time_new_now_utc();
    g_autofree char *stamp = g_date_time_format(now, "%Y%m%d-%H%M%S");
    g_autofree char *fresh = g_strconcat(project, ".restored-", stamp, NULL);
    g_autofree char *aside = g_strconcat(project, ".replaced-", stamp, NULL);
    g_autoptr(DcStaging) staging =
        dc_staging_open(exists ? fresh : project, DC_WRITE_DURABLE | DC_WRITE_PRIVATE, error);
    if (!staging || !rebuild(backup, list, dc_staging_path(staging), error) ||
        !dc_staging_commit(staging, error))
        return false;
    if (!exists)
        return true;
    if (rename(project, aside) != 0 || rename(fresh, project) != 0)
        return dc_fail_errno(error, "the restored project is %s, but cannot take the name %s", fresh,
                             project);
    dc_note("The project as it was is now %s. Delete it once all is well.", aside);
    g_autofree char *parent = g_path_get_dirname(project);
    return dc_folder_sync(parent, error);
}

static bool run(const DcCall *call, GError **error)
{
    g_autofree char *project = g_canonicalize_filename(call->operands[0], NULL);
    g_autofree char *own_list = g_build_filename(project, DC_REMOVALS_FILE, NULL);
    const char *backup = call->operands[1], *list = access(own_list, F_OK) == 0 ? own_list : NULL;
    if (!dc_path_check_apart(project, backup, error) || !dc_db_check_present(backup, error))
        return false;
    if (!list && !removals && !no_removals)
        return dc_fail(error, DC_ERROR_USAGE,
                       "%s is missing, so pictures withdrawn and links revoked since the backup would come "
                       "back, and work could be paid twice; give the newest copy "
                       "of it with --removals, or --no-removals if there is none",
                       own_list);
    bool exists = list || dc_db_check_present(project, NULL);
    int lock = exists ? dc_project_lock(project, error) : -1;
    if (exists && lock < 0)
        return false;
    bool restored = replace(project, backup, list, exists, error);
    if (exists)
        close(lock);
    if (restored)
        printf("Restored %s from %s\n", call->operands[0], backup);
    return restored;
}

static const DcCommand command = {
    .name = "restore",
    .rank = 65,
    .usage = "PROJECT BACKUP",
    .summary = "Put a backup in the project's place",
    .details = "Stop the server first. Withdrawals, black-outs, erasures, revoked or closed links\n"
               "and payouts since the backup are carried out again, from the project's\n"
               "removals.csv. All else is as it was then, so links made since do not work:\n"
               "`invite --renew` gives new ones. The old project is renamed, not deleted.",
    .examples = "depthcrowd-server restore homes backups/monday\n"
                "depthcrowd-server restore homes backups/monday --removals saved/removals.csv",
    .min_operands = 2,
    .max_operands = 2,
    .options =
        (const GOptionEntry[]){
            {"removals", 0, 0, G_OPTION_ARG_FILENAME, &removals,
             "The newest removals.csv, if the project's is lost", "FILE"},
            {"no-removals", 0, 0, G_OPTION_ARG_NONE, &no_removals, "Go on though no newer list exists", NULL},
            {0},
        },
    .has_threads = true,
    .run = run,
};
DC_COMMAND(command)
