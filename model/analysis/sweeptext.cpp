#include "model/analysis/sweeptext.h"

#include "model/analysis/reportjson.h"
#include "model/analysis/reporttext.h"
#include "model/text/csv.h"
#include "model/text/wording.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include <algorithm>

namespace coalescope {
namespace {

using Rows = std::vector<std::vector<std::string>>;

/// `cells` gives the columns after those that say which point it is.
Rows sweepRows(const Sweep& sweep, const std::vector<std::string>& header,
               const std::function<std::vector<std::string>(const SweepPoint&)>& cells)
{
    const auto withKeys = [&](const std::string& gpu, const std::string& x, const std::string& y,
                              const std::vector<std::string>& rest) {
        std::vector<std::string> row{x};
        if (sweep.y)
            row.push_back(y);
        if (sweep.runs.size() > 1)
            row.push_back(gpu);
        row.insert(row.end(), rest.begin(), rest.end());
        return row;
    };
    Rows rows{withKeys("arch", csvText(sweep.x.parameter), sweep.y ? csvText(sweep.y->parameter) : "", header)};
    for (const SweepRun& run : sweep.runs) {
        for (const SweepPoint& point : run.points)
            rows.push_back(withKeys(csvText(run.gpu), std::to_string(point.x), std::to_string(point.y), cells(point)));
    }
    return rows;
}

} // namespace

Json sweepJson(const Sweep& sweep)
{
    Json root{{"schema", 1}, {"parameter", sweep.x.parameter}};
    if (sweep.y)
        root["parameter2"] = sweep.y->parameter;
    root["warnings"] = Json::array();
    for (const Diagnostic& warning : sweep.warnings)
        root["warnings"].push_back(warning.text());
    for (const SweepRun& run : sweep.runs) {
        for (const SweepPoint& point : run.points) {
            Json object{{"value", point.x}};
            if (sweep.y)
                object["value2"] = point.y;
            object["arch"] = run.gpu;
            object["exact"] = point.exact;
            object["totals"] = totalsJson(point.totals.value_or(Totals()));
            if (!point.totals)
                object["error"] = point.refusal;
            root["points"].push_back(std::move(object));
        }
    }
    return root;
}

std::string sweepCsv(const Sweep& sweep)
{
    std::vector<std::string> paths;
    for (const SweepRun& run : sweep.runs) {
        for (const SweepPoint& point : run.points) {
            const Json flat = totalsJson(point.totals.value_or(Totals())).flatten();
            for (auto entry = flat.begin(); entry != flat.end(); ++entry) {
                if (!entry.key().empty() && std::find(paths.begin(), paths.end(), entry.key()) == paths.end())
                    paths.push_back(entry.key());
            }
        }
    }
    std::vector<std::string> header;
    for (const std::string& path : paths) {
        header.push_back(path.substr(1));
        std::replace(header.back().begin(), header.back().end(), '/', '_');
    }
    header.emplace_back("exact");
    std::string text;
    for (const auto& row : sweepRows(sweep, header, [&](const SweepPoint& point) {
             const Json flat = totalsJson(point.totals.value_or(Totals())).flatten();
             std::vector<std::string> cells;
             cells.reserve(paths.size() + 1);
             for (const std::string& path : paths)
                 cells.push_back(point.totals ? flat.value(path, Json(0)).dump() : "");
             cells.emplace_back(point.exact ? "true" : "false");
             return cells;
         }))
        text += fmt::format("{}\n", fmt::join(row, ","));
    return text;
}

std::string sweepTable(const Sweep& sweep)
{
    return textTable(sweepRows(sweep,
                               {"requests", "transactions", "bytes moved", "wavefronts", "conflicts", "efficiency"},
                               [](const SweepPoint& point) -> std::vector<std::string> {
                                   if (!point.totals)
                                       return {"refused"};
                                   const Counts sum = point.totals->sum();
                                   return {grouped(sum.requests),    grouped(sum.transactions),
                                           grouped(sum.bytesMoved),  grouped(sum.wavefronts),
                                           grouped(sum.conflicts()), percent(measure(Metric::Efficiency, sum) / 100)};
                               }),
                     "rrrrrrrrr");
}

} // namespace coalescope
