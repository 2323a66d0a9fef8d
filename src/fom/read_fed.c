/* HLA 1.3's FED files into nodes. */
#include <libxml/chvalid.h>

#include "base/vec.h"
#include "fom/libxml.h"
#include "fom/readers.h"

typedef enum { TOKEN_END, TOKEN_OPEN, TOKEN_CLOSE, TOKEN_WORD } token_kind;

typedef struct {
    weft_fom_module *module;
    const char *at, *end;
    uint32_t line;
    token_kind token; /* TOKEN_END after a failure too, which ends every loop */
    weft_fom_span word;
} fed_reader;

/* A keyword, and what it opens within a parent. */
typedef struct {
    const char *keyword;
    weft_fom_tag parent;
    weft_fom_tag tag;
    weft_fom_spelling spelling;
} fed_form;

#define EXTENSION(name)                                                                                      \
    TAG_unknown, { name, WEFT_FOM_EXTENSION_PREFIX, WEFT_FOM_EXTENSION_NAMESPACE }

static const fed_form forms[] = {
    {"Federation", TAG_objectModel, TAG_modelIdentification},
    {"FEDversion", TAG_objectModel, EXTENSION("fedVersion")},
    {"spaces", TAG_objectModel, TAG_space},
    {"space", TAG_space, TAG_routingSpace},
    {"dimension", TAG_routingSpace, TAG_spaceDimension},
    {"objects", TAG_objectModel, TAG_objects},
    {"class", TAG_objects, TAG_objectClass},
    {"class", TAG_objectClass, TAG_objectClass},
    {"attribute", TAG_objectClass, TAG_attribute},
    {"interactions", TAG_objectModel, TAG_interactions},
    {"class", TAG_interactions, TAG_interactionClass},
    {"class", TAG_interactionClass, TAG_interactionClass},
    {"parameter", TAG_interactionClass, TAG_parameter},
    /* CERTI's security levels are kept, but have no effect. */
    {"Federate", TAG_objectModel, EXTENSION("federate")},
    {"Sec_Level", TAG_objectClass, EXTENSION("securityLevel")},
    {"Sec_Level", TAG_interactionClass, EXTENSION("securityLevel")},
};

#define REFUSE(reader, ...)                                                                                  \
    (weft_fom_refuse((reader)->module, (reader)->line, __VA_ARGS__), (void)((reader)->token = TOKEN_END))
#define WORD(reader) (int)WEFT_MIN((reader)->word.length, 80), (reader)->word.start

static void skip_blanks(fed_reader *reader) {
    for (bool in_comment = false; reader->at < reader->end; reader->at++) {
        char c = *reader->at;
        bool ends_line = c == '\n' || (c == '\r' && (reader->at + 1 == reader->end || reader->at[1] != '\n'));
        reader->line += ends_line;
        in_comment = !ends_line && (in_comment || c == ';');
        if (!in_comment && !weft_fom_is_blank(c) && c != '\f') return;
    }
}

/* Comments may be in any encoding, but names go on into XML and to other federates. */
static bool is_text(weft_fom_span word) {
    for (size_t at = 0; at < word.length;) {
        int length = (int)WEFT_MIN(word.length - at, 4);
        int c = xmlGetUTF8Char(BAD_CAST word.start + at, &length);
        int shortest = 1 + (c >= 0x80) + (c >= 0x800) + (c >= 0x10000);
        if (!xmlIsCharQ(c) || length != shortest || (word.start[at] & 0xC0) == 0x80) return false;
        at += (size_t)length;
    }
    return true;
}

static void scan_word(fed_reader *reader) {
    bool quoted = *reader->at == '"';
    const char *stops = quoted ? "\"\r\n" : "();\f" WEFT_FOM_BLANKS, *start = reader->at += quoted;
    while (reader->at < reader->end && !(*reader->at && strchr(stops, *reader->at))) reader->at++;
    reader->word = weft_fom_trim(start, (size_t)(reader->at - start));
    reader->token = TOKEN_WORD;
    if (quoted && (reader->at == reader->end || *reader->at++ != '"'))
        REFUSE(reader, "a quoted name is not closed on its line");
    else if (!is_text(reader->word))
        REFUSE(reader, "a name holds a control character, or is not UTF-8; save the file as plain UTF-8");
}

static void advance(fed_reader *reader) {
    skip_blanks(reader);
    if (reader->at == reader->end || reader->module->status != WEFT_OK)
        reader->token = TOKEN_END;
    else if (*reader->at == '(' || *reader->at == ')')
        reader->token = *reader->at++ == '(' ? TOKEN_OPEN : TOKEN_CLOSE;
    else
        scan_word(reader);
}

static void take_word(fed_reader *reader, weft_fom_node *node, weft_fom_tag property) {
    if (reader->token != TOKEN_WORD) return;
    weft_fom_add(node, property, weft_fom_keep(reader->module, reader->word, reader->line));
    advance(reader);
}

static void read_delivery(fed_reader *reader, weft_fom_node *node) {
    if (reader->token != TOKEN_WORD) return;
    bool reliable = weft_fom_span_is(reader->word, "reliable");
    if (!reliable && !weft_fom_span_is(reader->word, "best_effort"))
        REFUSE(reader, "the transportation is \"%.*s\", but must be reliable or best_effort", WORD(reader));
    weft_fom_add(node, TAG_transportation, reliable ? "HLAreliable" : "HLAbestEffort");
    advance(reader);
    take_word(reader, node, TAG_order);
    take_word(reader, node, TAG_space);
}

/* Reads the words after a keyword. Returns the node that takes the lists after them. */
static weft_fom_node *read_head(fed_reader *reader, const fed_form *form, weft_fom_node *parent) {
    uint32_t line = reader->line;
    advance(reader);
    /* Routing spaces stand in the model itself, in no table. */
    if (form->tag == TAG_space) return parent;
    weft_fom_node *node = weft_fom_add(parent, form->tag, NULL);
    if (!node) return NULL;
    node->line = line;
    if (form->tag == TAG_unknown) {
        node->spelling = &form->spelling;
        while (reader->token == TOKEN_WORD) take_word(reader, node, TAG_value);
    } else if (weft_fom_rules[form->tag].key || form->tag == TAG_modelIdentification) {
        if (reader->token != TOKEN_WORD && form->tag != TAG_modelIdentification)
            REFUSE(reader, "a name must follow \"%s\"", form->keyword);
        take_word(reader, node, TAG_name);
    }
    if (form->tag == TAG_attribute || form->tag == TAG_interactionClass) read_delivery(reader, node);
    return node;
}

static const fed_form *read_keyword(fed_reader *reader, const fed_form *outer) {
    advance(reader);
    if (reader->token != TOKEN_WORD) {
        REFUSE(reader, "a keyword must follow \"(\"");
        return NULL;
    }
    for (const fed_form *form = forms; form < forms + WEFT_COUNT_OF(forms); form++)
        if (form->parent == outer->tag && weft_fom_span_is(reader->word, form->keyword)) return form;
    REFUSE(reader, "\"(%.*s\" cannot stand within \"(%s\"; check its spelling and the parentheses before it",
           WORD(reader), outer->keyword);
    return NULL;
}

static void read_body(fed_reader *reader, const fed_form *form, weft_fom_node *node, size_t depth) {
    if (depth >= WEFT_FOM_MAX_DEPTH) REFUSE(reader, "lists may nest at most %d deep", WEFT_FOM_MAX_DEPTH - 1);
    while (reader->token == TOKEN_OPEN) {
        const fed_form *inner = read_keyword(reader, form);
        weft_fom_node *child = inner ? read_head(reader, inner, node) : NULL;
        if (!child) return;
        read_body(reader, inner, child, depth + 1);
    }
    if (reader->token == TOKEN_WORD)
        REFUSE(reader, "\"%.*s\" is one word too many in \"(%s\"", WORD(reader), form->keyword);
    else if (reader->token == TOKEN_END)
        REFUSE(reader, "the file ends before the \"(%s\" of line %u is closed", form->keyword, node->line);
    advance(reader);
}

static void read_text(weft_fom_module *module, const char *text, size_t size) {
    static const fed_form file = {"FED", TAG_none, TAG_objectModel};
    static const char byte_order_mark[] = {'\xEF', '\xBB', '\xBF'};
    fed_reader reader = {.module = module, .at = text, .end = text + size, .line = 1};
    if (size >= sizeof byte_order_mark && memcmp(text, byte_order_mark, sizeof byte_order_mark) == 0)
        reader.at += sizeof byte_order_mark;
    advance(&reader);
    bool opened = reader.token == TOKEN_OPEN;
    if (opened) advance(&reader);
    if (!opened || reader.token != TOKEN_WORD || !weft_fom_span_is(reader.word, file.keyword))
        REFUSE(&reader, "a FED file must start with \"(FED\"");
    module->root.line = reader.line;
    advance(&reader);
    read_body(&reader, &file, &module->root, 1);
    if (reader.token != TOKEN_END) REFUSE(&reader, "more follows the parenthesis that closes \"(FED\"");
}

void weft_fom_read_fed(weft_fom_module *module, const char *bytes, size_t size) {
    weft_xml_scope outer = weft_xml_enter(NULL, NULL);
    xmlParserInputBuffer *input = xmlAllocParserInputBuffer(xmlDetectCharEncoding(BAD_CAST bytes, (int)size));
    if (input && xmlParserInputBufferPush(input, (int)size, bytes) >= 0)
        read_text(module, (const char *)xmlBufContent(input->buffer), xmlBufUse(input->buffer));
    else if (input && input->error == XML_IO_ENCODER)
        weft_fom_refuse(module, 1, "the text is not in the encoding that its first bytes announce");
    else
        weft_fom_out_of_memory(module);
    xmlFreeParserInputBuffer(input);
    weft_xml_leave(outer);
}
