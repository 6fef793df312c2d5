/* Options and habits that the collector's commands share. */
#pragma once
#include "collector/device/source.h"
#include "collector/spool/spool.h"
#include "lib/core/command.h"

extern char *dc_spool_option, **dc_calibration_option;
extern int dc_device_option;

#define DC_SPOOL_OPTION \
    { \
        "spool", 0, 0, G_OPTION_ARG_FILENAME, &dc_spool_option, \
            "Where shots and settings are kept (~/.local/share/depthcrowd)", "DIR" \
    }
#define DC_DEVICE_OPTION \
    { \
        "device", 0, 0, G_OPTION_ARG_INT, &dc_device_option, "Which Kinect, if there are several, from 0", \
            "N" \
    }
#define DC_CALIBRATION_OPTION \
    { \
        "calibration", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &dc_calibration_option, \
            "A calibration file, for this run only; may be repeated", "FILE" \
    }

/* What those options say. `calibration` is storage that the result may point to. */
bool dc_cli_source_options(const DcSpool *spool, DcCalibration *calibration, DcSourceOptions *options,
                           GError **error);

/* Reads `count` numbers with commas between them. */
bool dc_cli_numbers(const char *what, const char *text, double *numbers, int count, GError **error);

/* The whole ids of the `records` that the NULL-ended `prefixes` name, each of which must name exactly one.
 * `lister` is the command that shows them. */
GPtrArray *dc_cli_find_ids(const json_t *records, char *const *prefixes, const char *lister, GError **error);

/* A text member without control characters, or "". Free with g_free. */
char *dc_cli_text(const json_t *object, const char *key);
