/* The least that reading a votes file can cost: libcsv splits it, and strtod converts the corners. */
#include <csv.h>
#include <stdio.h>
#include <stdlib.h>

enum { FIRST_CORNER = 3 };

typedef struct {
    int column;
    double sum;
} Pass;

static void take_field(void *text, size_t length, void *data)
{
    Pass *pass = data;
    if (pass->column++ >= FIRST_CORNER && length > 0)
        pass->sum += strtod(text, NULL);
}

static void end_row(int ending, void *data)
{
    (void)ending;
    ((Pass *)data)->column = 0;
}

int main(int argc, char **argv)
{
    FILE *file = argc == 2 ? fopen(argv[1], "rb") : NULL;
    if (!file)
        return 2;
    struct csv_parser parser;
    csv_init(&parser, CSV_APPEND_NULL);
    static char buffer[1 << 16];
    Pass pass = {0};
    for (size_t size; (size = fread(buffer, 1, sizeof buffer, file)) > 0;)
        csv_parse(&parser, buffer, size, take_field, end_row, &pass);
    csv_fini(&parser, take_field, end_row, &pass);
    csv_free(&parser);
    printf("%.2f\n", pass.sum);
    return fclose(file);
}
