#include "app/cli/arguments.h"

#include "model/text/wording.h"
#include "views/formats/figureformats.h"

#include <QCommandLineParser>

#include <algorithm>

namespace coalescope {
namespace {

struct OptionSpec {
    unsigned sets;
    const char* name;
    const char* value; ///< empty for a flag
    const char* help;
};

constexpr OptionSpec optionSpecs[]{
    {InputOptions | LessonOperand, "example", "NAME", "an example (see 'examples'), or a lesson of the course"},
    {InputOptions, "page", "NUMBER", "which page of a lesson, from 1"},
    {InputOptions, "index", "EXPR", "a pattern's index, such as 'threadIdx.x * 2'"},
    {InputOptions, "tile", "LAYOUT", "a tile in CuTe's, Triton's or TMA's notation, such as '(64,64):(64,1)'"},
    {InputOptions, "use", "ACCESS",
     "one for each access of a tile: 'store(lane/8, lane%8*8):16', or a preset\nsuch as row, column, vector, "
     "ldmatrix.x4 or mma.m16n8k16.a"},
    {InputOptions, "bits", "", "draw which bits a tile's swizzle XORs"},
    {InputOptions, "relayout", "ARRAY=HOW",
     "move an array's addresses: pad:N[@WIDTH], swizzle:B,M,S or\ntranspose:ROWSxCOLUMNS. In a trace, ARRAY is shared"},
    {InputOptions, "arch", "ID", "the GPU (see 'archs'), or a JSON file; render, sweep and advise take a list"},
    {InputOptions, "l1", "on|off", "whether global loads use L1, where that is a choice"},
    {InputOptions, "bank-bytes", "4|8", "Kepler's bank mode"},
    {InputOptions, "space", "SPACE", "the memory space: global, shared, constant or local; for a trace, a filter"},
    {InputOptions, "op", "OP", "the operation: load, store, atomic, ldmatrix or stmatrix; for a trace,\na filter"},
    {InputOptions, "matrices", "1|2|4", "how many ldmatrix or stmatrix moves (4)"},
    {InputOptions | LayoutOptions, "type", "TYPE", "the element type, such as char, half, float or float3 (float)"},
    {InputOptions, "when", "EXPR", "which lanes of a pattern are active, such as 'threadIdx.x < 8'"},
    {InputOptions | LayoutOptions, "base", "BYTES", "where a pattern's array or a tile starts"},
    {InputOptions, "grid", "X,Y,Z", "blocks in the launch"},
    {InputOptions, "block", "X,Y,Z", "threads in a block"},
    {InputOptions, "shared-bytes", "BYTES", "dynamic shared memory"},
    {InputOptions, "kernel", "NAME", "one kernel of a source file, PTX, Triton's cache or a trace"},
    {InputOptions, "layout", "NAME", "one layout of a .ttgir file"},
    {InputOptions, "compile", "", "analyse the PTX that an installed nvcc or clang makes of the source"},
    {InputOptions, "set", "NAME=VALUE",
     "a parameter: a name in an index, an argument, macro, constant or type;\nfor a pointer, its offset in bytes. In "
     "PTX, also "
     "a position: 2, or 2+8"},
    {InputOptions, "contents", "ARRAY=WHAT",
     "what an array holds: a formula of i, random:LOW..HIGH[:SEED],\nor list:A,B,C"},
    {InputOptions | LayoutOptions, "shape", "ARRAY=ROWSxCOLUMNS",
     "\nhow the launch view draws an array; a side may name a parameter.\nAlone, ROWSxCOLUMNS is the shape of a tile"},
    {InputOptions, "include", "FOLDER", "also -I; where a source's headers are, if not beside it"},
    {InputOptions, "define", "NAME[=TEXT]", "also -D; a macro, as a compiler takes it"},
    {InputOptions, "merge", "", "merge neighbouring accesses as the compiler would"},
    {JsonOption, "json", "", "print JSON"},
    {AnalyzeOptions, "per-request", "", "list every request too"},
    {AnalyzeOptions, "profile", "FILE", "an export of Nsight Compute, to set beside the counts"},
    {AnalyzeOptions, "profile-launch", "N", "which launch of that export, from 0"},
    {AnalyzeOptions, "reuse", "on|off", "the model of the caches (on up to 100,000 requests)"},
    {SampleOption, "sample", "BLOCKS", "estimate from this many blocks"},
    {AnalyzeOptions, "fail-below", "PERCENT", "exit with 3 if an access is less efficient than this"},
    {OutputOptions | AssignOptions, "output", "FILE", "also -o; {endings}"},
    {OutputOptions, "title", "TEXT", "a title in place of the verdict"},
    {OutputOptions, "theme", "NAME", "light, dark or grey; auto lets an SVG follow the reader's system"},
    {OutputOptions, "palette", "COLOURS", "colourblind, grey, or your own: '#0072b2,#d55e00'"},
    {OutputOptions | AssignOptions, "check", "", "write nothing; exit with 3 if the file is missing or stale"},
    {OutputOptions, "size", "W[xH]",
     "in CSS pixels (900 wide, and as high as needed), or a printed\nwidth: 240pt, 85mm or 3.3in"},
    {OutputOptions, "scale", "FACTOR", "how much a bitmap is enlarged (2 for PNG, 1 for GIF)"},
    {OutputOptions, "transparent", "", "leave out the background"},
    {OutputOptions, "hide", "PARTS", "any of title, numbers, legend, caption and maps, with commas"},
    {PictureOptions, "step", "LIST", "one step of the animation, or a strip: 3, or 2,4-6, or all"},
    {PictureOptions, "slides", "", "a PDF with a page for each step"},
    {PictureOptions, "hex", "", "hexadecimal addresses"},
    {PictureOptions, "access", "ID", "which access to draw (the worst)"},
    {PictureOptions, "at", "BLOCK,WARP,ITER", "which request of that access; each counts from 0"},
    {PictureOptions, "request", "NUMBER", "which request of a trace, from 0"},
    {PictureOptions, "view", "NAME", "{views} or generations; for a trace also\ncost, addresses or histogram"},
    {PictureOptions, "follow", "warp|block", "whose requests the launch view plays"},
    {PictureOptions, "note", "TARGET=TEXT",
     "a note on lane:3, bank:0, transaction:1 or element:A,ROW,COLUMN;\n@2 after the target means the second pane"},
    {PictureOptions, "lanes", "FIRST..LAST", "draw only these lanes"},
    {PictureOptions, "addresses", "FROM..TO", "draw only these addresses"},
    {PictureOptions, "axis", "bytes|elements", "what the axis counts"},
    {PictureOptions, "and", "", "starts a further pane, with the options that differ from the first"},
    {PictureOptions, "label", "TEXT", "the title of a pane"},
    {PictureOptions, "course", "", "the whole course as web pages, in the folder of -o"},
    {PictureOptions, "worksheet", "", "a lesson's tasks and their answer key, as a PDF"},
    {PictureOptions, "no-key", "", "a worksheet without its answer key"},
    {PictureOptions, "key-only", "", "only a worksheet's answer key"},
    {SweepOptions | PictureOptions, "vary", "NAME=A..B[:STEP]",
     "a parameter and its range, up to twice: a slider of a web page,\nor an axis of a sweep"},
    {SweepOptions | CsvOption, "csv", "", "print CSV"},
    {SweepOptions, "count", "NAME",
     "what the chart shows: cost, transactions, sectors, lines,\nbytes_moved, wavefronts, conflicts, excess, "
     "efficiency, requests"},
    {SweepOptions, "by-access", "", "a series for each access; --arch with a list gives one per GPU"},
};

/// Options that each pane of a figure may have for itself.
bool isOfPane(const QString& name)
{
    const auto isInput = [&](const OptionSpec& spec) { return name == spec.name && (spec.sets & InputOptions); };
    return name == "label" || name == "access" || std::any_of(std::begin(optionSpecs), std::end(optionSpecs), isInput);
}

} // namespace

Arguments::Arguments(const QStringList& words, unsigned optionSets)
{
    for (auto begin = words.begin();;) {
        const auto end = std::find(begin, words.end(), "--and");
        m_groups.push_back(readGroup({begin, end}, optionSets));
        if (end == words.end())
            break;
        if (!(optionSets & PictureOptions))
            throw UsageError("this command takes no --and");
        begin = end + 1;
    }
    m_given = m_groups.front();
    for (const Group& group : m_groups.mid(1)) {
        for (const auto& [name, values] : group.values.asKeyValueRange()) {
            if (!isOfPane(name))
                m_given.values[name] += values;
        }
    }
}

Arguments::Group Arguments::readGroup(const QStringList& words, unsigned optionSets)
{
    static const QHash<QString, QString> letters{{"output", "o"}, {"include", "I"}, {"define", "D"}};
    QCommandLineParser parser;
    for (const OptionSpec& spec : optionSpecs) {
        QStringList names{spec.name};
        if (letters.contains(spec.name))
            names.prepend(letters[spec.name]);
        parser.addOption({names, spec.help, spec.value});
    }
    if (!parser.parse(QStringList{"coalescope"} + words))
        throw UsageError(parser.errorText());

    Group group{{}, parser.positionalArguments()};
    for (const OptionSpec& spec : optionSpecs) {
        if (!parser.isSet(spec.name))
            continue;
        if (!(spec.sets & optionSets))
            throw UsageError(QString("this command takes no --%1").arg(spec.name));
        group.values[spec.name] = *spec.value ? parser.values(spec.name) : QStringList();
    }
    const bool takesOne = optionSets & (InputOptions | LayoutOptions | LessonOperand);
    if (!(optionSets & ManyOperands) && group.operands.size() > (optionSets & SecondOperand ? 2 : int{takesOne}))
        throw UsageError(QString("'%1' is one argument too many").arg(group.operands.back()));
    return group;
}

std::vector<Arguments> Arguments::panes() const
{
    std::vector<Arguments> all(1, *this);
    for (const Group& group : m_groups.mid(1)) {
        Arguments& pane = all.emplace_back(*this);
        pane.m_groups = {group};
        Group& given = pane.m_given;
        given.values.remove("label");
        if (!group.operands.isEmpty() || group.values.contains("example")) {
            given.operands = group.operands;
            for (const char* name : {"example", "index", "tile", "page", "access"})
                given.values.remove(name);
        }
        for (const auto& [name, values] : group.values.asKeyValueRange()) {
            // The later of two values for one name counts.
            if (isOfPane(name))
                given.values[name] = name == "set" || name == "define" ? given.values.value(name) + values : values;
        }
    }
    return all;
}

Arguments Arguments::own() const
{
    Arguments alone = *this;
    alone.m_given = m_groups.front();
    return alone;
}

Arguments Arguments::withoutOperands() const
{
    Arguments bare = *this;
    bare.m_given.operands.clear();
    return bare;
}

Arguments Arguments::about(qsizetype operand) const
{
    Arguments alone = *this;
    alone.m_given.operands = {operands().at(operand)};
    return alone;
}

std::optional<std::string> Arguments::text(const char* name) const
{
    return has(name) ? std::optional(valueOf(name).toStdString()) : std::nullopt;
}

std::optional<std::int64_t> Arguments::integer(const char* name, std::int64_t least, std::int64_t most) const
{
    if (!has(name))
        return std::nullopt;
    const auto value = parseInteger(*text(name));
    if (!value || *value < least || *value > most)
        throw UsageError(QString("--%1 takes a whole number from %2 to %3, not '%4'")
                             .arg(name)
                             .arg(least)
                             .arg(most)
                             .arg(valueOf(name)));
    return value;
}

std::optional<double> Arguments::number(const char* name, double least, double most) const
{
    if (!has(name))
        return std::nullopt;
    bool valid = false;
    const double value = valueOf(name).remove('%').toDouble(&valid);
    if (!valid || !(value >= least && value <= most))
        throw UsageError(
            QString("--%1 takes a number from %2 to %3, not '%4'").arg(name).arg(least).arg(most).arg(valueOf(name)));
    return value;
}

std::optional<int> Arguments::choice(const char* name, const QStringList& choices) const
{
    if (!has(name))
        return std::nullopt;
    const qsizetype index = choices.indexOf(valueOf(name).toLower());
    if (index < 0)
        throw UsageError(QString("--%1 takes one of %2, not '%3'").arg(name, choices.join(", "), valueOf(name)));
    return static_cast<int>(index);
}

QStringList Arguments::allNames()
{
    QStringList names;
    for (const OptionSpec& spec : optionSpecs)
        names << spec.name;
    return names;
}

QString Arguments::describe(OptionSet set)
{
    constexpr int helpColumn = 26;
    const QString views = QStringList(viewNames.begin(), viewNames.end()).join(", ");
    QString text;
    for (const OptionSpec& spec : optionSpecs) {
        if (spec.sets & set) {
            text += QString("  --%1 %2").arg(spec.name, spec.value).leftJustified(helpColumn)
                + QString(spec.help)
                      .replace("{endings}", figureEndingsText())
                      .replace("{views}", views)
                      .replace('\n', '\n' + QString(helpColumn, ' '))
                + '\n';
        }
    }
    return text;
}

} // namespace coalescope
