#include "collector/device/usb.h"

#include "lib/core/assets.h"
#include "lib/core/file.h"

#include <string.h>
#include <unistd.h>

enum {
    MICROSOFT = 0x045e,
    XBOX_CAMERA = 0x02ae,
    XBOX_MOTOR = 0x02b0,
    XBOX_AUDIO = 0x02ad,
    WINDOWS_CAMERA = 0x02bf,
    WINDOWS_AUDIO = 0x02be,
    WINDOWS_AUDIO_RUNNING = 0x02bb, /* with firmware it takes this id or the next */
    WINDOWS_AUDIO_RUNNING_2 = 0x02c3,
    WINDOWS_HUB = 0x02c2,
    VERSION_2_CAMERA = 0x02c4,
    VERSION_2_PREVIEW_CAMERA = 0x02d8,
    VERSION_2_HUB = 0x02d9,
};

/* Where /sys, /dev and /etc are found; tests and image builders set another. */
static const char *system_root(void)
{
    const char *root = g_getenv("DEPTHCROWD_SYSROOT");
    return root ? root : "/";
}

static int read_number(const char *device, const char *attribute, int base)
{
    g_autofree char *path = g_build_filename(device, attribute, NULL);
    g_autofree char *text = NULL;
    return g_file_get_contents(path, &text, NULL, NULL) ? (int)strtol(text, NULL, base) : -1;
}

static void inspect_camera(const char *device, DcUsb *usb)
{
    g_autofree char *node =
        g_strdup_printf("%s/dev/bus/usb/%03d/%03d", system_root(), read_number(device, "busnum", 10),
                        read_number(device, "devnum", 10));
    g_autofree char *link = g_strconcat(device, ":1.0/driver", NULL);
    g_autofree char *driver = g_file_read_link(link, NULL);
    usb->cameras++;
    usb->is_denied |= access(node, R_OK | W_OK) != 0;
    usb->has_webcam_driver |= driver && g_str_has_suffix(driver, "kinect");
}

DcUsb dc_usb_scan(void)
{
    DcUsb usb = {0};
    bool has_motor = false, is_for_windows = false;
    g_autofree char *folder = g_build_filename(system_root(), "sys/bus/usb/devices", NULL);
    g_autoptr(GPtrArray) names = dc_folder_list(folder, NULL);
    for (guint i = 0; names && i < names->len; i++) {
        g_autofree char *device = g_build_filename(folder, names->pdata[i], NULL);
        if (read_number(device, "idVendor", 16) != MICROSOFT)
            continue;
        int product = read_number(device, "idProduct", 16);
        if (product == XBOX_CAMERA || product == WINDOWS_CAMERA)
            inspect_camera(device, &usb);
        has_motor |= product == XBOX_MOTOR;
        is_for_windows |= product == WINDOWS_CAMERA;
        usb.has_other_part |= product == XBOX_MOTOR || product == XBOX_AUDIO || product == WINDOWS_AUDIO ||
                              product == WINDOWS_AUDIO_RUNNING || product == WINDOWS_AUDIO_RUNNING_2 ||
                              product == WINDOWS_HUB;
        usb.has_version_2 |=
            product == VERSION_2_CAMERA || product == VERSION_2_PREVIEW_CAMERA || product == VERSION_2_HUB;
    }
    if (usb.cameras > 0)
        usb.model = is_for_windows ? "Kinect for Windows"
                    : has_motor    ? "Kinect for Xbox 360, model 1414"
                                   : "Kinect for Xbox 360, model 1473";
    return usb;
}

char *dc_usb_install_rules(GError **error)
{
    const DcAsset *rules = dc_asset_find("setup/60-depthcrowd-kinect.rules");
    g_autofree char *path =
        g_build_filename(system_root(), "etc/udev/rules.d/60-depthcrowd-kinect.rules", NULL);
    return dc_file_write(path, rules->data, rules->size, DC_WRITE_DURABLE, error) ? g_steal_pointer(&path)
                                                                                  : NULL;
}
