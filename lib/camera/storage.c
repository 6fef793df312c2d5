#include "lib/camera/storage.h"

#include <string.h>
#include <yaml.h>

enum { MAX_NESTING = 16 };

static GPtrArray *add_entry(GHashTable *entries, const char *key)
{
    GPtrArray *words = g_ptr_array_new_with_free_func(g_free);
    g_hash_table_replace(entries, g_ascii_strdown(key, -1), words);
    return words;
}

typedef struct {
    GHashTable *entries;
    GPtrArray *words; /* of the current top-level key */
    int depth;
    struct {
        bool is_mapping, at_value, is_wanted;
    } levels[MAX_NESTING + 1];
} YamlWalk;

static void end_value(YamlWalk *walk)
{
    walk->levels[walk->depth].at_value = false;
}

static void take_scalar(YamlWalk *walk, const char *text)
{
    typeof(walk->levels[0]) *level = &walk->levels[walk->depth];
    if (level->is_mapping && !level->at_value) {
        if (walk->depth == 1)
            walk->words = add_entry(walk->entries, text);
        level->is_wanted = walk->depth == 1 || strcmp(text, "data") == 0;
        level->at_value = true;
        return;
    }
    if (level->is_wanted && walk->words)
        g_ptr_array_add(walk->words, g_strdup(text));
    end_value(walk);
}

/* Events rather than a document, so that aliases are never expanded. */
static bool take_event(YamlWalk *walk, const yaml_event_t *event, GError **error)
{
    if (event->type == YAML_SCALAR_EVENT) {
        take_scalar(walk, (const char *)event->data.scalar.value);
    } else if (event->type == YAML_MAPPING_START_EVENT || event->type == YAML_SEQUENCE_START_EVENT) {
        if (walk->depth == MAX_NESTING)
            return dc_fail(error, DC_ERROR_LIMIT, "line %zu: nested more than %d deep",
                           event->start_mark.line + 1, MAX_NESTING);
        walk->levels[walk->depth + 1] = walk->levels[walk->depth];
        walk->depth++;
        walk->levels[walk->depth].is_mapping = event->type == YAML_MAPPING_START_EVENT;
        end_value(walk);
    } else if (event->type == YAML_MAPPING_END_EVENT || event->type == YAML_SEQUENCE_END_EVENT) {
        walk->depth--;
        end_value(walk);
    } else if (event->type == YAML_ALIAS_EVENT) {
        end_value(walk);
    }
    return true;
}

static bool parse_yaml(char *text, size_t length, GHashTable *entries, GError **error)
{
    /* libyaml rejects OpenCV's spelling of the version line. */
    char *version = strstr(text, "%YAML");
    if (version)
        *version = '#';
    g_strdelimit(text, "\t", ' ');

    yaml_parser_t parser;
    yaml_parser_initialize(&parser);
    yaml_parser_set_input_string(&parser, (const unsigned char *)text, length);
    YamlWalk walk = {.entries = entries};
    bool ok = true;
    for (bool ended = false; ok && !ended;) {
        yaml_event_t event;
        if (!yaml_parser_parse(&parser, &event)) {
            ok = dc_fail(error, DC_ERROR_FORMAT, "line %zu: not valid YAML: %s", parser.problem_mark.line + 1,
                         parser.problem);
            break;
        }
        ended = event.type == YAML_STREAM_END_EVENT;
        ok = take_event(&walk, &event, error);
        yaml_event_delete(&event);
    }
    yaml_parser_delete(&parser);
    return ok;
}

static void take_xml_text(GMarkupParseContext *context, const char *text, gsize length, void *entries,
                          GError **error G_GNUC_UNUSED)
{
    const GSList *open = g_markup_parse_context_get_element_stack(context);
    if (open && strcmp(open->data, "data") == 0)
        open = open->next;
    bool is_top_level = open && open->next && !open->next->next;
    g_autofree char *copy = g_strstrip(g_strndup(text, length));
    if (!is_top_level || !*copy)
        return;
    GPtrArray *words = add_entry(entries, open->data);
    char *rest = NULL;
    for (char *word = strtok_r(copy, " \t\r\n", &rest); word; word = strtok_r(NULL, " \t\r\n", &rest))
        g_ptr_array_add(words, g_strdup(word));
}

static bool parse_xml(const char *text, size_t length, GHashTable *entries, GError **error)
{
    static const GMarkupParser parser = {.text = take_xml_text};
    g_autoptr(GMarkupParseContext) context = g_markup_parse_context_new(&parser, 0, entries, NULL);
    g_autoptr(GError) fault = NULL;
    return (g_markup_parse_context_parse(context, text, (gssize)length, &fault) &&
            g_markup_parse_context_end_parse(context, &fault)) ||
           dc_fail(error, DC_ERROR_FORMAT, "not valid XML: %s", fault->message);
}

GHashTable *dc_storage_parse(const char *text, size_t length, GError **error)
{
    g_autoptr(GHashTable) entries =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_ptr_array_unref);
    g_autofree char *copy = g_strndup(text, length);
    bool is_xml = copy[strspn(copy, " \t\r\n")] == '<';
    bool ok = is_xml ? parse_xml(copy, length, entries, error) : parse_yaml(copy, length, entries, error);
    return ok ? g_steal_pointer(&entries) : NULL;
}
