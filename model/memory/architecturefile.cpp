#include "model/memory/architecturefile.h"

#include "model/text/wording.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace coalescope {
namespace {

constexpr std::size_t mostRules = 256;
constexpr std::size_t longestNoteText = 2000;

/// Every rule gets a copy of its note.
void checkNoteText(const JsonField& field)
{
    if (field.isText() && field.text().size() > longestNoteText)
        field.refuse(fmt::format("may be at most {} bytes long", grouped(longestNoteText)));
}

int powerOfTwo(const JsonField& field, int least, int most)
{
    const auto value = static_cast<int>(field.integer(least, most));
    if (!std::has_single_bit(static_cast<unsigned>(value)))
        field.refuse(fmt::format("must be a power of two, not {}", value));
    return value;
}

int powerOfTwoOr(const JsonField& parent, std::string_view key, int fallback, int least, int most)
{
    const auto field = parent.find(key);
    return field ? powerOfTwo(*field, least, most) : fallback;
}

std::vector<std::string> textsOf(const JsonField& parent, std::string_view key)
{
    std::vector<std::string> texts;
    if (const auto list = parent.find(key)) {
        for (const JsonField& item : list->items())
            texts.push_back(item.text());
    }
    return texts;
}

LaneGroups runsOf(int lanes, int warpSize)
{
    LaneGroups groups;
    for (int first = 0; first < warpSize; first += lanes)
        groups.push_back(laneRun(first, std::min(lanes, warpSize - first)));
    return groups;
}

/// A number is a run length. A list gives the groups of lanes 0 to 31 as pairs of first and last lanes.
LaneGroups readGroups(const JsonField& field, int warpSize)
{
    if (!field.value().is_array())
        return runsOf(powerOfTwo(field, 1, maxLanes), warpSize);
    LaneGroups groups;
    LaneMask covered = 0;
    for (const JsonField& group : field.items()) {
        LaneMask lanes = 0;
        for (const JsonField& run : group.items()) {
            const std::vector<JsonField> ends = run.items();
            if (ends.size() != 2)
                run.refuse("must be a first and a last lane");
            const auto first = static_cast<int>(ends[0].integer(0, 31));
            lanes |= laneRun(first, static_cast<int>(ends[1].integer(first, 31)) - first + 1);
        }
        if (!lanes || (lanes & covered))
            group.refuse("must hold lanes that no other group has");
        covered |= lanes;
        groups.push_back(lanes);
    }
    if (covered != laneRun(0, 32))
        field.refuse("must cover lanes 0 to 31");
    for (std::size_t i = 0, count = groups.size(); warpSize > 32 && i < count; ++i)
        groups.push_back(groups[i] << 32);
    for (LaneMask& group : groups)
        group &= laneRun(0, warpSize);
    std::erase(groups, 0);
    return groups;
}

/// Reads the rule table of one GPU. An entry takes its words and evidence from a named note.
class RuleReader {
public:
    RuleReader(const JsonField& root, Architecture& gpu)
        : m_root(root)
        , m_gpu(gpu)
        , m_sectorBytes(powerOfTwoOr(root, "sector_bytes", 32, 4, 256))
        , m_banks(powerOfTwoOr(root, "banks", 32, 4, 64))
    {
        if (m_sectorBytes > gpu.lineBytes)
            root["sector_bytes"].refuse("must not exceed \"line_bytes\"");
    }

    int sectorBytes() const { return m_sectorBytes; }

    void read(const JsonField& entry)
    {
        entry.allowOnly({"spaces", "ops", "widths", "matrix", "l1", "bank_mode", "since", "rule", "block", "groups",
                         "merged_groups", "banks", "bank_depth", "empty_groups_cost", "note"});
        if (m_gpu.cudaArch < entry.intOr("since", 0, 0, 100000))
            return;
        const int family = entry["rule"].choice(
            {"strict", "shrinking", "blocks", "one-broadcast", "multicast", "per-address", "per-lane", "constant"});
        constexpr int transferFamilies = 3;
        if (family < transferFamilies)
            m_gpu.transferRules.push_back(matching(entry, transferRule(entry, TransferRule::Family{family}), false));
        else
            m_gpu.bankRules.push_back(
                matching(entry, bankRule(entry, BankRule::Family{family - transferFamilies}), true));
    }

private:
    template <typename Rule>
    static RuleCase<Rule> matching(const JsonField& entry, Rule rule, bool banked)
    {
        RuleCase<Rule> result{.matrix = entry.booleanOr("matrix", false), .rule = std::move(rule)};
        for (const JsonField& space : entry["spaces"].items()) {
            result.spaces.push_back(allSpaces.at(space.choice({"global", "shared", "constant", "local"})));
            if (countsWavefronts(result.spaces.back()) != banked)
                space.refuse("cannot follow the rule " + inQuotes(entry["rule"].text()));
        }
        for (const JsonField& operation : entry["ops"].items())
            result.operations.push_back(allOperations.at(operation.choice({"load", "store", "atomic"})));
        const int widest = banked ? 16 : 32;
        for (const JsonField& width : entry["widths"].items())
            result.widths.push_back(width.integer() == 12 ? 12 : powerOfTwo(width, 1, widest));
        if (const auto l1 = entry.find("l1"))
            result.l1 = l1->boolean();
        if (const auto mode = entry.find("bank_mode"))
            result.bankBytes = powerOfTwo(*mode, 4, 16);
        return result;
    }

    LaneGroups groupsOf(const JsonField& entry) const
    {
        const auto field = entry.find("groups");
        return field ? readGroups(*field, m_gpu.warpSize) : runsOf(m_gpu.warpSize, m_gpu.warpSize);
    }

    TransferRule transferRule(const JsonField& entry, TransferRule::Family family) const
    {
        const auto block = entry.find("block");
        const bool wholeLines = block && block->choice({"sector", "line"}) == 1;
        return {family, wholeLines ? m_gpu.lineBytes : m_sectorBytes, groupsOf(entry), evidence(entry, m_banks, 4)};
    }

    BankRule bankRule(const JsonField& entry, BankRule::Family family) const
    {
        BankRule rule{.family = family, .groups = groupsOf(entry)};
        rule.banks = family == BankRule::Family::Constant ? 1 : powerOfTwoOr(entry, "banks", m_banks, 4, 64);
        rule.bankBytes = powerOfTwoOr(entry, "bank_mode", m_gpu.bankBytes, 4, 16);
        rule.rowBytes = rule.banks * powerOfTwoOr(entry, "bank_depth", rule.bankBytes, rule.bankBytes, 16);
        if (const auto merged = entry.find("merged_groups"))
            rule.mergedGroups = readGroups(*merged, m_gpu.warpSize);
        rule.emptyGroupsCost = entry.booleanOr("empty_groups_cost", false);
        rule.evidence = evidence(entry, rule.banks, rule.bankBytes);
        return rule;
    }

    Evidence evidence(const JsonField& entry, int banks, int bankBytes) const
    {
        const JsonField note = m_root["notes"][entry["note"].text()];
        note.allowOnly({"rule", "status", "source", "on", "measured_for", "elsewhere"});
        for (const auto& [key, field] : note.members())
            checkNoteText(field);
        Evidence result{note["rule"].text(),
                        Confidence{note["status"].choice({"measured", "documented", "assumed", "teaching model"})},
                        note.textOr("source"), note.textOr("on")};
        for (const auto& [name, size] : {std::pair<std::string_view, int>{"{sector}", m_sectorBytes},
                                         {"{line}", m_gpu.lineBytes},
                                         {"{banks}", banks},
                                         {"{bank}", bankBytes},
                                         {"{lanes}", m_gpu.warpSize}}) {
            for (std::size_t at = 0; (at = result.rule.find(name, at)) != std::string::npos;)
                result.rule.replace(at, name.size(), std::to_string(size));
        }
        // A measurement speaks only for the GPU that it was made on.
        if (note.textOr("measured_for", m_gpu.id) != m_gpu.id) {
            const auto elsewhere = note.find("elsewhere");
            const bool isDocumented = elsewhere && elsewhere->choice({"assumed", "documented"}) == 1;
            result = {result.rule, isDocumented ? Confidence::Documented : Confidence::Assumed,
                      fmt::format("Carried over from {}. {}", result.measuredOn, result.source)};
        }
        if (const auto origin = m_root.find("changed_from"); origin && !m_gpu.isTeachingModel) {
            checkNoteText(*origin);
            result = {result.rule, Confidence::Assumed, fmt::format("A changed copy of {}.", origin->text())};
        }
        return result;
    }

    const JsonField& m_root;
    Architecture& m_gpu;
    int m_sectorBytes;
    int m_banks;
};

CacheLevel readCache(const JsonField& root, std::string_view key, int lineBytes, int sectorBytes)
{
    const auto field = root.find(key);
    if (!field)
        return {0, lineBytes, sectorBytes};
    field->allowOnly({"kib", "line_bytes", "sectored"});
    const int line = powerOfTwoOr(*field, "line_bytes", lineBytes, 16, 256);
    return {static_cast<std::uint64_t>((*field)["kib"].integer(0, 1 << 20)) * 1024, line,
            field->booleanOr("sectored", true) ? std::min(sectorBytes, line) : line};
}

} // namespace

void refuseNulls(const JsonField& field)
{
    if (field.isNull())
        field.refuse("is null: give it a value, or leave it out");
    if (field.value().is_array()) {
        for (const JsonField& item : field.items())
            refuseNulls(item);
    } else if (field.value().is_object()) {
        for (const auto& [key, member] : field.members()) {
            if (key != "notes")
                refuseNulls(member);
        }
    }
}

std::vector<Json> gpuDescriptions(const Json& file)
{
    const auto gpus = JsonField(file).find("gpus");
    if (!gpus)
        return {file};
    std::vector<Json> descriptions;
    for (const JsonField& gpu : gpus->items()) {
        Json description = file;
        description.erase("gpus");
        description.merge_patch(gpu.value());
        descriptions.push_back(std::move(description));
    }
    return descriptions;
}

Architecture readArchitecture(const Json& description)
{
    const JsonField root(description);
    root.allowOnly({"id",
                    "generation",
                    "product",
                    "version",
                    "aliases",
                    "short_name",
                    "warp_size",
                    "cuda_arch",
                    "sector_bytes",
                    "line_bytes",
                    "banks",
                    "bank_bytes",
                    "bank_modes",
                    "l1",
                    "l1_switch",
                    "l1_cache",
                    "l2_cache",
                    "shared_kib",
                    "constant_kib",
                    "max_block_threads",
                    "rules",
                    "notes",
                    "changed_from",
                    "other_products",
                    "moves_unaligned",
                    "teaching_model"});
    Architecture gpu;
    gpu.id = root["id"].text();
    if (trimmed(gpu.id).empty())
        root["id"].refuse("must not be empty");
    gpu.generation = root.textOr("generation", gpu.id);
    gpu.product = root.textOr("product");
    gpu.version = root.textOr("version", gpu.id);
    gpu.shortName = root.textOr("short_name");
    gpu.aliases = textsOf(root, "aliases");
    gpu.otherProducts = textsOf(root, "other_products");
    gpu.warpSize = root.intOr("warp_size", 32, 2, maxLanes);
    gpu.isTeachingModel = root.booleanOr("teaching_model", false);
    gpu.lineBytes = powerOfTwoOr(root, "line_bytes", 128, 32, 256);
    gpu.cudaArch = root.intOr("cuda_arch", 0, 0, 100000);
    gpu.maxBlockThreads = root.intOr("max_block_threads", 1024, 32, 1024);
    gpu.sharedBytes = static_cast<std::uint64_t>(root.intOr("shared_kib", 48, 1, 1 << 20)) * 1024;
    gpu.constantBytes = static_cast<std::uint64_t>(root.intOr("constant_kib", 64, 0, 1 << 20)) * 1024;
    gpu.movesUnaligned = root.booleanOr("moves_unaligned", false);
    gpu.l1 = root.booleanOr("l1", false);
    gpu.l1Switch = root.booleanOr("l1_switch", false);
    gpu.bankBytes = powerOfTwoOr(root, "bank_bytes", 4, 4, 16);
    if (const auto modes = root.find("bank_modes")) {
        for (const JsonField& mode : modes->items())
            gpu.bankModes.push_back(powerOfTwo(mode, 4, 16));
    }

    RuleReader rules(root, gpu);
    const std::vector<JsonField> entries = root["rules"].items();
    if (entries.size() > mostRules)
        root["rules"].refuse(fmt::format("may list at most {} rules", mostRules));
    for (const JsonField& entry : entries)
        rules.read(entry);
    gpu.l1Cache = readCache(root, "l1_cache", gpu.lineBytes, rules.sectorBytes());
    gpu.l2Cache = readCache(root, "l2_cache", gpu.lineBytes, rules.sectorBytes());
    return gpu;
}

} // namespace coalescope
