#include "collector/calibrate/board.h"

char *dc_board_svg(DcBoard board)
{
    const double margin = 8, caption = 6, square = board.square * 1000;
    double width = (board.columns + 1) * square + 2 * margin;
    double height = (board.rows + 1) * square + 2 * margin + caption;
    GString *svg = g_string_new("");
    g_string_append_printf(svg,
                           "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%gmm\" height=\"%gmm\" "
                           "viewBox=\"0 0 %g %g\">\n<style>@page { size: %s; margin: 0 }</style>\n"
                           "<rect width=\"100%%\" height=\"100%%\" fill=\"#fff\"/>\n",
                           width, height, width, height, width > height ? "landscape" : "portrait");
    for (int row = 0; row <= board.rows; row++)
        for (int column = row % 2; column <= board.columns; column += 2)
            g_string_append_printf(svg, "<rect x=\"%g\" y=\"%g\" width=\"%g\" height=\"%g\"/>\n",
                                   margin + column * square, margin + row * square, square, square);
    g_string_append_printf(
        svg,
        "<text x=\"%g\" y=\"%g\" font-family=\"sans-serif\" font-size=\"3\" fill=\"#777\">"
        "--board %dx%d --square %g. Print at 100%%, then measure a square.</text>\n</svg>\n",
        margin, height - caption, board.columns, board.rows, square);
    return g_string_free(svg, false);
}
