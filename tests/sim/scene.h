/* A synthetic scene: objects made of simple parts.
 *
 *     DcSimScene *scene = dc_sim_scene_new();
 *     int id = dc_sim_begin(scene, "box", dc_sim_place(0, 0, 0.7, M_PI / 4));
 *     dc_sim_add_box(scene, &red, dc_sim_vec(0, 0, 0.05), dc_sim_vec(0.2, 0.1, 0.1), 0);
 *
 * props.h has ready-made things, room.h whole rooms, and render.h takes the pictures. */
#pragma once
#include "lib/core/error.h"
#include "tests/sim/material.h"

typedef enum { DC_SIM_BOX, DC_SIM_ELLIPSOID, DC_SIM_CONE } DcSimShape;

/* Centred on its own origin. A cone is an open tube along z. */
typedef struct {
    DcSimShape shape;
    int object;
    DcPose pose;      /* in its object's frame */
    DcVec3 half;      /* half its size along each axis */
    double rounding;  /* box: the radius of its edges */
    double radius[2]; /* cone: at the bottom and the top */
    double lean[2];   /* cone: the angle of its normal above level, there */
    bool capped;      /* cone: closed at both ends */
    DcSimMaterial material;
} DcSimPart;

typedef struct {
    const char *class_name; /* NULL for scenery, which gets no box */
    DcPose pose;            /* may be changed between renderings; cast shadows do not follow */
    bool lets_light_in;     /* casts no shadow: walls and ceilings */
} DcSimObject;

typedef struct DcSimShadows DcSimShadows;

typedef struct {
    GArray *objects;       /* DcSimObject; an id is an index, and id 0 stands for nothing */
    GArray *parts;         /* DcSimPart, in order of object */
    DcPose frame;          /* where parts are added within the newest object; dc_sim_begin resets it */
    DcSimShadows *shadows; /* NULL until dc_sim_cast_shadows */
} DcSimScene;

DcSimScene *dc_sim_scene_new(void);
void dc_sim_scene_free(DcSimScene *scene);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(DcSimScene, dc_sim_scene_free)

static inline DcSimObject *dc_sim_object(const DcSimScene *scene, int id)
{
    return &g_array_index(scene->objects, DcSimObject, id);
}

/* Starts an object, which gets the parts added from now on, and returns its id. */
int dc_sim_begin(DcSimScene *scene, const char *class_name, DcPose pose);

void dc_sim_add_box(DcSimScene *scene, const DcSimMaterial *material, DcVec3 centre, DcVec3 size,
                    double rounding);
void dc_sim_add_ellipsoid(DcSimScene *scene, const DcSimMaterial *material, DcVec3 centre, DcVec3 size);
/* A closed cylinder or cone: a leg, a plate, a can. */
void dc_sim_add_rod(DcSimScene *scene, const DcSimMaterial *material, DcVec3 from, DcVec3 to,
                    double from_radius, double to_radius);

typedef struct {
    double radius, z;
} DcSimRing;

/* A smooth, thin shell round the z axis through `rings`, which rise. */
void dc_sim_add_lathe(DcSimScene *scene, const DcSimMaterial *material, const DcSimRing *rings, int count);

/* Works out soft shadows for the scene as it stands, for renderings of up to `samples` (1 to 4) a pixel.
 * Without it, a scene is lit but has no cast shadows. */
void dc_sim_cast_shadows(DcSimScene *scene, int samples);
