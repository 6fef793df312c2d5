#include "collector/device/trouble.h"

#include "collector/device/usb.h"

#include <string.h>

#define TROUBLE(name, ...) static const DcTrouble name = {.id = #name, __VA_ARGS__}

TROUBLE(not_found, .cause = "No Kinect was found.",
        .cure = "Plug its USB cable into this computer and its power adapter into the wall. In a virtual "
                "machine, pass the USB devices through.");
TROUBLE(no_power, .cause = "The Kinect is plugged in, but its camera has no power.",
        .cure = "It needs its 12 V adapter as well as USB, even when its light blinks. Plug the adapter into "
                "the wall and check the joint in the cable.");
TROUBLE(version_2, .cause = "This is a Kinect v2 (for Xbox One), which this program cannot read.",
        .cure = "Use a Kinect for Xbox 360, or record with another tool and add its pictures with "
                "'depthcrowd-collect import'.");
TROUBLE(permissions, .cause = "Your account has no permission to use the Kinect.",
        .cure = "Run this once in a terminal, then unplug the Kinect and plug it in again:",
        .command = "sudo depthcrowd-collect doctor --install-rules");
TROUBLE(webcam_driver, .cause = "The system's webcam driver (gspca_kinect) is holding the Kinect.",
        .cure = "Close any video call, then run this once in a terminal:",
        .command = "echo blacklist gspca_kinect | sudo tee /etc/modprobe.d/depthcrowd.conf && "
                   "sudo modprobe -r gspca_kinect");
TROUBLE(busy, .cause = "Another program is using the Kinect, or left it open.",
        .cure =
            "Close that program (perhaps another depthcrowd-collect). If there is none, unplug the Kinect "
            "and plug it in again.");
TROUBLE(interface_missing, .cause = "The Kinect did not offer its camera to the computer.",
        .cure = "No certain cure is known. Try a USB port on the other side of the computer, without a hub.");
TROUBLE(bandwidth, .cause = "The USB port cannot carry the Kinect's video.",
        .cure = "Plug it straight into the computer, and move webcams and disks to other ports.");
TROUBLE(packet_loss, .cause = "The Kinect's pictures are getting lost on the way.",
        .cure =
            "Plug it straight into the computer, without a hub or an extension. Virtual machines and small "
            "boards often cannot keep up.");
TROUBLE(vanished, .cause = "The Kinect was unplugged or lost power.",
        .cure = "Plug it in again. If it keeps happening, check the power adapter and turn off USB power "
                "saving.");
TROUBLE(unknown, .cause = "The Kinect is plugged in, but does not answer.",
        .cure = "Unplug its USB cable and its power, wait ten seconds and plug both in again. "
                "'depthcrowd-collect doctor' shows the driver's messages.");

const DcTrouble dc_trouble_no_tilt = {
    .id = "firmware",
    .cause = "This model needs Microsoft's firmware to tilt. Pictures do not need it.",
    .cure = "Point the Kinect by hand, or put the firmware file audios.bin in the folder ~/.libfreenect.",
};
const DcTrouble dc_trouble_slow = {
    .id = "slow",
    .cause = "Many frames are getting lost. Single shots will work, but video will have gaps.",
    .cure = "Plug the Kinect straight into the computer, without a hub, and close other programs.",
};

/* libfreenect 0.5 prints libusb's error numbers, and later versions their names. */
static const struct {
    const char *pattern;
    const DcTrouble *trouble;
} MESSAGES[] = {
    {"open camera: (-3\\b|LIBUSB_ERROR_ACCESS)", &permissions},
    {"claim camera interface: (-6\\b|LIBUSB_ERROR_BUSY)", &busy},
    {"claim camera interface: (-5\\b|LIBUSB_ERROR_NOT_FOUND)", &interface_missing},
    {"submit isochronous", &bandwidth},
};

static const DcTrouble *named_in(const char *log)
{
    for (size_t i = 0; i < G_N_ELEMENTS(MESSAGES); i++)
        if (g_regex_match_simple(MESSAGES[i].pattern, log, G_REGEX_RAW, 0))
            return MESSAGES[i].trouble;
    return NULL;
}

const DcTrouble *dc_trouble_find(DcTroubleStage stage, const char *log)
{
    if (stage == DC_STAGE_VANISHED)
        return &vanished;
    const DcTrouble *named = named_in(log);
    /* It has answered commands, so its pictures are lost; the library reports no loss before two frames. */
    if (stage == DC_STAGE_SILENT)
        return named == &bandwidth ? named : &packet_loss;
    DcUsb usb = dc_usb_scan();
    if (usb.is_denied || named == &permissions)
        return &permissions;
    if (usb.has_webcam_driver)
        return &webcam_driver;
    if (named)
        return named;
    if (usb.cameras > 0)
        return &unknown;
    return usb.has_version_2 ? &version_2 : usb.has_other_part ? &no_power : &not_found;
}

/* sudo finds only installed programs by their name. */
static char *command_of(const DcTrouble *trouble)
{
    g_autofree char *program = trouble == &permissions ? g_file_read_link("/proc/self/exe", NULL) : NULL;
    if (!program || g_str_has_prefix(program, "/usr/") || !g_utf8_validate(program, -1, NULL))
        return g_strdup(trouble->command);
    g_autofree char *quoted = g_shell_quote(program);
    GString *command = g_string_new(trouble->command);
    g_string_replace(command, "depthcrowd-collect", quoted, 1);
    return g_string_free(command, FALSE);
}

char *dc_trouble_text(const DcTrouble *trouble)
{
    g_autofree char *command = command_of(trouble);
    return g_strconcat(trouble->cause, "\n", trouble->cure, command ? "\n    " : NULL, command, NULL);
}

json_t *dc_trouble_json(const DcTrouble *trouble)
{
    g_autofree char *command = command_of(trouble);
    return json_pack("{ss ss ss ss*}", "id", trouble->id, "cause", trouble->cause, "cure", trouble->cure,
                     "command", command);
}
