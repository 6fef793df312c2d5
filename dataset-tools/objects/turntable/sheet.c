/* The contact sheet: a page on which to check the plate, the masks and the angles by eye. */
#include "dataset-tools/objects/turntable/turn.h"
#include "dataset-tools/report/plot.h"

DcImage *dc_sheet_tile(const DcCrop *crop)
{
    int width = crop->mask->width, height = crop->mask->height, longer = MAX(width, height);
    g_autoptr(DcImage) small = dc_image_resize(crop->color, MAX(width * DC_SHEET_TILE / longer, 1),
                                               MAX(height * DC_SHEET_TILE / longer, 1));
    g_autoptr(DcImage) mask = dc_image_resize(crop->mask, small->width, small->height);
    DcImage *tile = dc_image_new(DC_SHEET_TILE, DC_SHEET_TILE, 3);
    int area = mask->width * mask->height,
        corner = (DC_SHEET_TILE - mask->height) / 2 * DC_SHEET_TILE + (DC_SHEET_TILE - mask->width) / 2;
    for (int i = 0; i < area; i++) {
        const int around[] = {i - 1, i + 1, i - mask->width, i + mask->width};
        bool inside = mask->pixels[i] > 127, on_edge = false;
        for (int k = 0; k < 4 && !inside; k++)
            on_edge |= around[k] >= 0 && around[k] < area && mask->pixels[around[k]] > 127;
        uint8_t *rgb = tile->pixels + 3 * (corner + i / mask->width * DC_SHEET_TILE + i % mask->width);
        for (int c = 0; c < 3; c++)
            rgb[c] = on_edge ? (c == 1) * 255 : small->pixels[3 * i + c] / (inside ? 1 : 2);
    }
    return tile;
}

static void mark(DcImage *image, const DcPlate *plate, double x, double y, double half, uint32_t rgb)
{
    double u, v;
    dc_project(plate->camera, dc_plate_point(plate, (DcVec3){x, y, 0}), &u, &v);
    dc_image_draw_box(image, (DcBox){u - half, v - half, u + half, v + half}, rgb, 1);
}

static void add_setup(const DcTurn *turn, DcReport *report)
{
    const DcPlate *plate = &turn->stage->plate;
    g_autoptr(DcImage) image = dc_image_copy(turn->first_color);
    for (int i = 0; i < 120; i++)
        mark(image, plate, plate->radius * cos(i * M_PI / 60), plate->radius * sin(i * M_PI / 60), 1,
             0x00e000);
    for (int i = 0; i < turn->frames[0].count; i++)
        mark(image, plate, turn->frames[0].sightings[i].x, turn->frames[0].sightings[i].y, 12, 0x0080ff);
    dc_report_section(report, "Plate and angles");
    dc_report_begin_group(report, DC_GROUP_PLOTS);
    dc_report_picture(report, image, "The plate (green) and the markers (blue) in the first frame");
    g_autofree double *numbers = g_new(double, turn->count), *turned = g_new(double, turn->count);
    for (int i = 0; i < turn->count; i++) {
        numbers[i] = turn->sequence->numbers[i];
        turned[i] = fabs(turn->frames[i].angle - turn->frames[0].angle) * 180 / M_PI;
    }
    if (turn->count > 1 && !isnan(turned[0]))
        dc_report_plot(report,
                       (DcAxes){.title = "A steady turn is a straight line",
                                .x_label = "frame",
                                .y_label = "degrees turned"},
                       &(DcSeries){NULL, DC_SERIES_LINE, numbers, turned, turn->count}, 1);
    dc_report_end_group(report);
}

bool dc_sheet_save(const DcTurn *turn, const char *title, const char *path, GError **error)
{
    g_autoptr(DcReport) report = dc_report_new(title, "Contact sheet");
    dc_report_begin_group(report, DC_GROUP_TILES);
    dc_report_tile(report, "frames", "%d", turn->count);
    dc_report_tile(report, "plate's width", "%.0f mm", 2000 * turn->stage->plate.radius);
    dc_report_tile(report, "camera's elevation", "%.0f°", dc_plate_camera_elevation(&turn->stage->plate));
    dc_report_tile(report, "camera above the plate", "%.2f m", dc_plate_camera_height(&turn->stage->plate));
    dc_report_end_group(report);
    dc_report_section(report, "Masks");
    dc_report_begin_group(report, DC_GROUP_PICTURES);
    for (int tile = 0; tile < DC_SHEET_TILES; tile++) {
        if (!turn->tiles[tile])
            continue;
        int frame = dc_sheet_frame(turn, tile);
        double angle = turn->frames[frame].angle;
        g_autofree char *caption = g_strdup_printf(isnan(angle) ? "frame %d" : "frame %d, %.1f°%s",
                                                   turn->sequence->numbers[frame], dc_pose_degrees(angle),
                                                   turn->frames[frame].measured   ? ""
                                                   : turn->frames[frame].followed ? " (by the object)"
                                                                                  : " (assumed)");
        dc_report_picture(report, turn->tiles[tile], caption);
    }
    dc_report_end_group(report);
    add_setup(turn, report);
    return dc_report_save(report, path, error);
}
