/* The object model that the workloads run on. */
#include "cli/bench.h"

static const char head[] =
    "<?xml version='1.0' encoding='UTF-8'?>\n"
    "<objectModel xmlns='http://standards.ieee.org/IEEE1516-2010'>\n"
    "<modelIdentification><name>weft bench</name><type>FOM</type></modelIdentification>\n"
    "<objects><objectClass><name>HLAobjectRoot</name>\n"
    "<objectClass><name>Source</name><sharing>PublishSubscribe</sharing>\n"
    "<attribute><name>Payload</name><dataType>HLAopaqueData</dataType><sharing>PublishSubscribe</sharing>\n"
    "<transportation>HLAreliable</transportation><order>TimeStamp</order></attribute>\n"
    "</objectClass>\n"
    "<objectClass><name>Mover</name><sharing>PublishSubscribe</sharing>\n"
    "<attribute><name>Report</name><dataType>HLAopaqueData</dataType><sharing>PublishSubscribe</sharing>\n"
    "<dimensions><dimension>X</dimension><dimension>Y</dimension></dimensions>\n"
    "<transportation>HLAreliable</transportation><order>Receive</order></attribute>\n"
    "</objectClass></objectClass></objects>\n"
    "<interactions><interactionClass><name>HLAinteractionRoot</name>\n";

void bench_write_interaction(FILE *fom, const char *name, weft_order order) {
    fprintf(fom,
            "<interactionClass><name>%s</name><sharing>PublishSubscribe</sharing>\n"
            "<transportation>HLAreliable</transportation><order>%s</order>\n"
            "<parameter><name>Payload</name><dataType>HLAopaqueData</dataType></parameter>\n"
            "</interactionClass>\n",
            name, order == WEFT_ORDER_TIMESTAMP ? "TimeStamp" : "Receive");
}

void bench_write_fom(FILE *fom, const bench_job *job) {
    fputs(head, fom);
    bench_write_interaction(fom, "Receipt", WEFT_ORDER_RECEIVE);
    if (job->workload->write_interactions) job->workload->write_interactions(fom, job->federates);
    fputs("</interactionClass></interactions>\n<dimensions>\n", fom);
    for (const char *axis = "XY"; *axis; axis++)
        fprintf(fom, "<dimension><name>%c</name><upperBound>%d</upperBound></dimension>\n", *axis,
                BENCH_WORLD_SIDE);
    fputs("</dimensions></objectModel>\n", fom);
}
