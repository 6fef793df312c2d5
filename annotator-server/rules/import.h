/* Bringing a dataset into the project, whole or not at all: first its pictures, on a reader's thread and
 * all cores, then its rows, in one transaction. Importing the same again changes nothing. */
#pragma once
#include "annotator-server/rules/pictures.h"
#include "annotator-server/storage/images.h"

typedef enum { DC_BOXES_KEEP, DC_BOXES_GOLD, DC_BOXES_IGNORE } DcImportBoxes;

typedef struct {
    DcImportBoxes boxes;
    bool pending; /* leave the images for a maintainer to accept */
    double depth_scale;
} DcImportOptions;

typedef struct {
    DcPictureFiles files;
    char *fingerprint; /* NULL without a colour picture */
} DcImportedImage;

typedef struct {
    DcImportOptions options;
    DcDataset *dataset; /* its remarks tell the user what was left out */
    DcIntake *intake;
    DcImportedImage *images;
    int *class_ids; /* the project's, by the dataset's index */
    struct {
        gint64 images, known_images, withdrawn_images, boxes, answers, hits;
    } added;
} DcImport;

DcImport *dc_import_prepare(DcDb *db, const char *path, DcImportOptions options, GError **error);
bool dc_import_store(DcDb *db, DcImport *import, GError **error);
void dc_import_free(DcImport *import);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(DcImport, dc_import_free)

/* The steps of storing, for the import's own files. `rows` index the dataset's votes or boxes. */
typedef struct DcVoteImport DcVoteImport;
DcVoteImport *dc_vote_import_new(DcDb *db, DcImport *import);
bool dc_import_votes(DcVoteImport *votes, const DcImageRow *image, const size_t *rows, size_t count,
                     GError **error);
void dc_vote_import_free(DcVoteImport *votes);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(DcVoteImport, dc_vote_import_free)

void dc_import_boxes(DcDb *db, DcImport *import, int index, gint64 image, const size_t *rows, size_t count);
