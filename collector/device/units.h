/* The calibration kept for each Kinect, in SPOOL/calibrations/. A unit is known by its factory registration:
 * many report no serial number. */
#pragma once
#include "lib/camera/calibration.h"

enum { DC_UNIT_NAME_SIZE = 13 };

/* "unknown" unless `own` is from the factory. */
void dc_unit_name(const DcCalibration *own, char name[DC_UNIT_NAME_SIZE]);

/* Keeps the parts of `calibration` that are not nominal, if they pass dc_calibration_check_kinect(). With a
 * NULL `unit` they go to the next Kinect that is opened, and stay with that one. What was kept under
 * another serial number is dropped, and another unit's factory registration is refused. */
bool dc_unit_store(const char *spool, const char *unit, const DcCalibration *calibration, GError **error);

/* Merges what is kept for the unit into `calibration`, and tells the user of what cannot be used. */
void dc_unit_recall(const char *spool, const char *unit, DcCalibration *calibration);

/* Back to the factory's values. A NULL `unit` means all of them. */
bool dc_unit_forget(const char *spool, const char *unit, GError **error);
