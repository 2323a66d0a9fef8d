/* OMT XML of any edition into nodes, through libxml2's SAX interface. */
#include <libxml/SAX2.h>
#include <libxml/entities.h>

#include "base/map.h"
#include "base/vec.h"
#include "fom/libxml.h"
#include "fom/readers.h"

/* Beyond these, libxml2's own work grows faster than its input. */
enum {
    MAX_XML_ATTRIBUTES = 256,
    MAX_NAMESPACES = 256,
    MAX_DISTINCT_NAMES = 20000,
    MAX_DTD_BYTES = 64 << 10,
    MAX_ENTITY_BYTES = 1 << 20,
    ENTITY_COST_BYTES = 16 /* so that references to empty entities count too */
};

/* How SAX2 lays out each attribute. */
enum { ATTRIBUTE_NAME, ATTRIBUTE_PREFIX, ATTRIBUTE_URI, ATTRIBUTE_START, ATTRIBUTE_END, ATTRIBUTE_FIELDS };

typedef struct {
    weft_fom_node *node;
    size_t text_start;
} open_element;

typedef struct {
    weft_fom_module *module;
    xmlParserCtxt *parser;
    weft_fom_span unread;
    open_element open[WEFT_FOM_MAX_DEPTH];
    size_t depth;
    WEFT_VEC(char) text; /* of the open elements, outermost first */
    const xmlChar *own_namespace;
    weft_map rules_by_name; /* by address, since the parser interns names */
    size_t dtd_bytes, entity_bytes;
} xml_reader;

/* An entity's content comes from a parser of its own, which inherits this field. */
static xml_reader *reader_of(void *parser) { return ((xmlParserCtxt *)parser)->_private; }

static uint32_t current_line(const xml_reader *reader) {
    return reader->parser && reader->parser->inputNr > 0 ? (uint32_t)reader->parser->inputTab[0]->line : 1;
}

#define REFUSE(reader, ...) weft_fom_refuse((reader)->module, current_line(reader), __VA_ARGS__)

static bool stop_if_failed(void *parser) {
    if (reader_of(parser)->module->status == WEFT_OK) return false;
    xmlStopParser(parser);
    return true;
}

static void on_error(void *context, weft_xml_error *error) {
    xml_reader *reader = context;
    if (error->code == XML_ERR_NO_MEMORY) weft_fom_out_of_memory(reader->module);
    /* An undeclared prefix, as in a stray xsi:schemaLocation, leaves the document readable. */
    if (error->level < XML_ERR_ERROR || error->domain == XML_FROM_NAMESPACE) return;
    const char *message = error->message ? error->message : "unknown error";
    if (error->code == XML_ERR_ENTITY_LOOP)
        REFUSE(reader, "entities refer to themselves or expand too far");
    else if (error->domain == XML_FROM_I18N)
        REFUSE(reader, "from about here on, the text is not in the encoding that it declares");
    else
        REFUSE(reader, "malformed XML: %.*s", (int)strcspn(message, "\n"), message);
}

static void check_attribute_count(xml_reader *reader, int count) {
    if (count > MAX_XML_ATTRIBUTES)
        REFUSE(reader, "an element may have at most %d XML attributes", MAX_XML_ATTRIBUTES);
}

/* Feeding the parser by the piece lets us stop it in the middle of one huge tag or declaration. */
static int on_read(void *context, char *buffer, int wanted) {
    xml_reader *reader = context;
    const xmlParserCtxt *parser = reader->parser;
    size_t length = WEFT_MIN((size_t)wanted, reader->unread.length);
    /* The parser's room for attributes is up to four times what it has needed. */
    check_attribute_count(reader, parser->maxatts / ATTRIBUTE_FIELDS / 4);
    if (parser->nsNr > 2 * MAX_NAMESPACES)
        REFUSE(reader, "at most %d namespaces may be declared at once", MAX_NAMESPACES);
    if (xmlDictSize(parser->dict) > MAX_DISTINCT_NAMES)
        REFUSE(reader, "a module may use at most %d different XML names", MAX_DISTINCT_NAMES);
    if (parser->inSubset && (reader->dtd_bytes += length) > MAX_DTD_BYTES)
        REFUSE(reader, "a DTD within a module may have at most %d KiB", MAX_DTD_BYTES >> 10);
    if (reader->module->status != WEFT_OK) return 0;
    memcpy(buffer, reader->unread.start, length);
    reader->unread.start += length;
    reader->unread.length -= length;
    return (int)length;
}

/* An entity that is never declared to the parser cannot be fetched by it. */
static void on_entity_declaration(void *parser, const xmlChar *name, int type, const xmlChar *public_id,
                                  const xmlChar *system_id, xmlChar *content) {
    if (type == XML_INTERNAL_GENERAL_ENTITY)
        xmlSAX2EntityDecl(parser, name, type, public_id, system_id, content);
    else if (type == XML_INTERNAL_PARAMETER_ENTITY)
        REFUSE(reader_of(parser), "\"%s\" is a parameter entity, and those are not expanded", name);
    else
        REFUSE(reader_of(parser), "\"%s\" is an external entity, and those are never fetched", name);
    stop_if_failed(parser);
}

static xmlEntity *on_entity_reference(void *parser, const xmlChar *name) {
    xml_reader *reader = reader_of(parser);
    xmlEntity *entity = xmlGetDocEntity(reader->parser->myDoc, name);
    if (entity && (reader->entity_bytes += (size_t)entity->length + ENTITY_COST_BYTES) > MAX_ENTITY_BYTES)
        REFUSE(reader, "entities expand to more than %d MiB", MAX_ENTITY_BYTES >> 20);
    if (!stop_if_failed(parser)) return entity;
    /* Otherwise the parser looks the name up by itself. */
    ((xmlParserCtxt *)parser)->wellFormed = 0;
    return NULL;
}

static weft_fom_tag tag_of(xml_reader *reader, const xmlChar *name, const xmlChar *uri) {
    if (uri && uri != reader->own_namespace && !xmlStrEqual(uri, BAD_CAST WEFT_FOM_EXTENSION_NAMESPACE))
        return TAG_unknown;
    const weft_fom_rule *rule = weft_map_get(&reader->rules_by_name, (uintptr_t)name);
    if (!rule) {
        rule = &weft_fom_rules[weft_fom_tag_named((const char *)name)];
        if (!weft_map_add(&reader->rules_by_name, (uintptr_t)name, (void *)rule))
            weft_fom_out_of_memory(reader->module);
    }
    return (weft_fom_tag)(rule - weft_fom_rules);
}

static const char *keep(xml_reader *reader, const xmlChar *text, size_t length) {
    return weft_fom_keep(reader->module, weft_fom_trim((const char *)text, length), current_line(reader));
}

static const char *keep_name(xml_reader *reader, const xmlChar *name) {
    return keep(reader, name, (size_t)xmlStrlen(name));
}

static weft_fom_node *add_named(xml_reader *reader, weft_fom_node *parent, const xmlChar *name,
                                const xmlChar *prefix, const xmlChar *uri) {
    weft_fom_node *node = weft_fom_add(parent, tag_of(reader, name, uri), NULL);
    if (!node || node->tag != TAG_unknown) return node;
    weft_fom_spelling *spelling = weft_arena_new(&reader->module->arena, weft_fom_spelling, 1);
    if (!spelling) {
        weft_fom_out_of_memory(reader->module);
        return NULL;
    }
    spelling->local = keep_name(reader, name);
    if (uri && uri != reader->own_namespace) {
        spelling->prefix = prefix ? keep_name(reader, prefix) : "other";
        spelling->uri = keep_name(reader, uri);
    }
    node->spelling = spelling;
    return node;
}

static weft_fom_node *start_model(xml_reader *reader, const xmlChar *name, const xmlChar *uri) {
    weft_fom_module *module = reader->module;
    reader->own_namespace = uri;
    if (!xmlStrEqual(name, BAD_CAST "objectModel"))
        REFUSE(reader, "this is no object model: it starts with <%s>, not <objectModel>", name);
    else if (!uri || xmlStrstr(uri, BAD_CAST "1516-2000"))
        module->edition = WEFT_FOM_2000;
    else if (xmlStrstr(uri, BAD_CAST "1516-202")) /* HLA 4's drafts say 202X */
        module->edition = WEFT_FOM_2025;
    else if (xmlStrstr(uri, BAD_CAST "1516"))
        module->edition = WEFT_FOM_2010;
    else
        REFUSE(reader, "the namespace \"%s\" is not that of any edition of IEEE 1516", uri);
    return &module->root;
}

static void on_start(void *parser, const xmlChar *name, const xmlChar *prefix, const xmlChar *uri,
                     int namespace_count, const xmlChar **namespaces, int attribute_count,
                     int defaulted_count, const xmlChar **attributes) {
    (void)namespace_count;
    (void)namespaces;
    (void)defaulted_count;
    xml_reader *reader = reader_of(parser);
    check_attribute_count(reader, attribute_count);
    if (reader->depth == WEFT_FOM_MAX_DEPTH)
        REFUSE(reader, "elements may nest at most %d deep", WEFT_FOM_MAX_DEPTH);
    if (stop_if_failed(parser)) return;

    weft_fom_node *node = reader->depth
                              ? add_named(reader, reader->open[reader->depth - 1].node, name, prefix, uri)
                              : start_model(reader, name, uri);
    if (stop_if_failed(parser) || !node) return;
    node->line = current_line(reader);
    for (int i = 0; i < attribute_count; i++, attributes += ATTRIBUTE_FIELDS) {
        weft_fom_node *property = add_named(reader, node, attributes[ATTRIBUTE_NAME],
                                            attributes[ATTRIBUTE_PREFIX], attributes[ATTRIBUTE_URI]);
        if (!property) break;
        property->is_xml_attribute = true;
        property->text = keep(reader, attributes[ATTRIBUTE_START],
                              (size_t)(attributes[ATTRIBUTE_END] - attributes[ATTRIBUTE_START]));
    }
    reader->open[reader->depth++] = (open_element){node, reader->text.count};
}

static void on_end(void *parser, const xmlChar *name, const xmlChar *prefix, const xmlChar *uri) {
    (void)name;
    (void)prefix;
    (void)uri;
    xml_reader *reader = reader_of(parser);
    if (stop_if_failed(parser)) return;
    open_element closed = reader->open[--reader->depth];
    size_t length = reader->text.count - closed.text_start;
    if (length) closed.node->text = keep(reader, BAD_CAST reader->text.items + closed.text_start, length);
    reader->text.count = closed.text_start;
}

static void on_text(void *parser, const xmlChar *text, int length) {
    xml_reader *reader = reader_of(parser);
    if (!reader->depth || length <= 0) return;
    /* Most text is indentation. */
    bool is_first = reader->text.count == reader->open[reader->depth - 1].text_start;
    if (is_first && !weft_fom_trim((const char *)text, (size_t)length).length) return;
    if (!weft_vec_reserve(&reader->text, reader->text.count + (size_t)length)) {
        weft_fom_out_of_memory(reader->module);
        return;
    }
    memcpy(reader->text.items + reader->text.count, text, (size_t)length);
    reader->text.count += (size_t)length;
}

/* With no externalSubset and no resolveEntity here, nothing outside the bytes is ever opened. */
static const xmlSAXHandler handlers = {
    .initialized = XML_SAX2_MAGIC,
    .startDocument = xmlSAX2StartDocument,
    .internalSubset = xmlSAX2InternalSubset,
    .entityDecl = on_entity_declaration,
    .getEntity = on_entity_reference,
    .startElementNs = on_start,
    .endElementNs = on_end,
    .characters = on_text,
    .ignorableWhitespace = on_text,
    .cdataBlock = on_text,
};

void weft_fom_read_xml(weft_fom_module *module, const char *bytes, size_t size) {
    xml_reader reader = {.module = module, .unread = {bytes, size}};
    weft_xml_scope outer = weft_xml_enter(on_error, &reader);
    reader.parser = xmlNewParserCtxt();
    if (reader.parser) {
        *reader.parser->sax = handlers;
        reader.parser->_private = &reader;
        xmlDoc *declarations = xmlCtxtReadIO(reader.parser, on_read, NULL, &reader, NULL, NULL,
                                             XML_PARSE_NONET | XML_PARSE_NOENT);
        if (!declarations) weft_fom_refuse(module, 1, "malformed XML");
        xmlFreeDoc(declarations);
        xmlFreeParserCtxt(reader.parser);
    } else {
        weft_fom_out_of_memory(module);
    }
    weft_xml_leave(outer);
    weft_map_free(&reader.rules_by_name);
    weft_vec_free(&reader.text);
}
