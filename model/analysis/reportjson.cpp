#include "model/analysis/reportjson.h"

#include "model/memory/metrics.h"
#include "model/memory/rules.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace coalescope {
namespace {

void writeCounts(Json& object, Space space, const Counts& counts)
{
    object["requests"] = counts.requests;
    if (countsWavefronts(space)) {
        object["wavefronts"] = counts.wavefronts;
        object["ideal_wavefronts"] = counts.idealWavefronts;
        object["conflicts"] = counts.conflicts();
        return;
    }
    object["transactions"] = counts.transactions;
    object["ideal_transactions"] = counts.idealTransactions;
    object["sectors"] = counts.sectors;
    object["lines"] = counts.lines;
    object["bytes_requested"] = counts.bytesRequested;
    object["bytes_moved"] = counts.bytesMoved;
}

Json accessJson(const AccessReport& access, bool hasMetrics)
{
    Json object{{"id", access.id}, {"kernel", access.kernel}, {"label", access.label}};
    if (access.isInHeader)
        object["header"] = access.place.file;
    if (access.place.line > 0)
        object["line"] = access.place.line;
    if (access.place.column > 0)
        object["column"] = access.place.column;
    for (const Place& call : access.calls) {
        Json& entry = object["called_from"].emplace_back(Json{{"line", call.line}, {"column", call.column}});
        if (!call.file.empty())
            entry["header"] = call.file;
    }
    if (access.ptxLine > 0)
        object["ptx_line"] = access.ptxLine;
    if (access.pc)
        object["pc"] = *access.pc;
    object["space"] = nameOf(access.instruction.space);
    object["op"] = nameOf(access.instruction.operation);
    object["width"] = access.instruction.width;
    if (access.instruction.matrices)
        object["matrices"] = access.instruction.matrices;
    writeCounts(object, access.instruction.space, access.counts);
    object["efficiency"] = access.counts.efficiency();
    object["verdict"] = access.badge;
    if (access.parts > 1) {
        object["part"] = access.part;
        object["parts"] = access.parts;
    }
    if (access.mergeable)
        object["mergeable"] = true;
    if (access.guessed)
        object["guessed"] = true;
    if (hasMetrics) {
        for (const ProfilerMetric& metric : profilerMetricsOf(access.instruction))
            object["metrics"][std::string(metric.count)] = metric.name;
    }
    return object;
}

} // namespace

Json totalsJson(const Totals& totals)
{
    Json object = Json::object();
    for (Space space : allSpaces) {
        for (Operation operation : allOperations) {
            if (const Counts& counts = totals.at(space, operation); counts.requests > 0)
                writeCounts(object[std::string(nameOf(space))][std::string(nameOf(operation))], space, counts);
        }
    }
    return object;
}

Json reportJson(const Report& report)
{
    Json root{{"schema", 1}, {"arch", report.arch}, {"exact", report.exact()}, {"warnings", Json::array()}};
    for (const Diagnostic& warning : report.warnings)
        root["warnings"].push_back(warning.text());
    root["totals"] = totalsJson(report.totals);
    if (report.compiled)
        root["compiled_totals"] = totalsJson(*report.compiled);
    if (const auto& reuse = report.reuse) {
        root["reuse"] = {{"l1_miss_sectors", reuse->l1MissSectors()}, {"l1_hit_bytes", reuse->l1HitBytes},
                         {"l1_miss_bytes", reuse->l1MissBytes},       {"l2_hit_bytes", reuse->l2HitBytes},
                         {"dram_read_bytes", reuse->dramReadBytes},   {"dram_write_bytes", reuse->dramWriteBytes}};
    }
    for (const BulkCopyReport& copy : report.bulkCopies)
        root["bulk_copies"].push_back({{"label", copy.label},
                                       {"line", copy.place.line},
                                       {"times", copy.times},
                                       {"bytes", copy.bytes ? Json(*copy.bytes) : Json()}});
    root["accesses"] = Json::array();
    for (const AccessReport& access : report.accesses)
        root["accesses"].push_back(accessJson(access, report.hasProfilerMetrics));
    return root;
}

Json arraysJson(const std::vector<ArrayShape>& arrays)
{
    Json list = Json::array();
    for (const ArrayShape& array : arrays) {
        Json& object = list.emplace_back(Json{{"name", array.name}, {"space", nameOf(array.space)}});
        object["shape"] = {array.form == ArrayShape::Form::Matrix ? array.rows : 1, array.columns};
        if (array.padding > 0)
            object["padding"] = array.padding;
    }
    return list;
}

Json requestJson(const Architecture& gpu, const StreamedRequest& streamed)
{
    const Service service = serveRequest(gpu, streamed.request);
    Json object{{"access", streamed.access}};
    writeCounts(object, streamed.request.instruction.space, service.counts);
    object["cause"] = nameOf(diagnose(service).cause);
    for (const Transfer& transfer : service.transfers) {
        const Json address = streamed.origin ? Json(static_cast<std::int64_t>(transfer.address - streamed.origin))
                                             : Json(transfer.address);
        object["transfers"].push_back({{"address", address}, {"bytes", transfer.bytes}});
    }
    return object;
}

Json architectureJson(const Architecture& gpu)
{
    Json object{{"id", gpu.id},
                {"generation", gpu.generation},
                {"product", gpu.product},
                {"aliases", gpu.aliases},
                {"warp_size", gpu.warpSize},
                {"line_bytes", gpu.lineBytes},
                {"l1_switch", gpu.l1Switch},
                {"bank_modes", gpu.bankModes}};
    if (gpu.isTeachingModel)
        object["teaching_model"] = true;
    const auto describe = [&](const char* key, const Evidence& evidence) {
        object[key] = {{"rule", evidence.rule}, {"status", nameOf(evidence.confidence)}, {"source", evidence.source}};
    };
    if (const TransferRule* rule = gpu.transferRule({Space::Global}))
        describe("global", rule->evidence);
    if (const BankRule* rule = gpu.bankRule({Space::Shared}))
        describe("shared", rule->evidence);
    return object;
}

} // namespace coalescope
