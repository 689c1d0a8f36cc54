#include "tests/fuzz/seeds.h"

#include "model/inputs/trace/trace.h"
#include "model/lessons/course.h"
#include "model/memory/architecturefile.h"
#include "model/scenario/figurescenario.h"
#include "model/scenario/opening.h"
#include "model/scenario/scenariofile.h"
#include "model/support/paths.h"
#include "model/text/textfile.h"
#include "tests/support/packing.h"

#include <nlohmann/json.hpp>

#include <set>

namespace coalescope::fuzz {
namespace {

/// The files in and below a folder of the source tree whose names end so.
std::vector<std::string> samplesIn(const std::string& folder, std::string_view ending = {})
{
    std::set<std::string> paths;
    for (const auto& entry :
         std::filesystem::recursive_directory_iterator(nativePath(COALESCOPE_SOURCE_DIR "/" + folder))) {
        if (entry.is_regular_file() && pathText(entry.path()).ends_with(ending))
            paths.insert(pathText(entry.path()));
    }
    std::vector<std::string> samples;
    samples.reserve(paths.size());
    for (const std::string& path : paths)
        samples.push_back(readFileBytes(path, largestDocument));
    return samples;
}

/// The whole lines among the first few kilobytes.
std::string beginningOf(const std::string& text)
{
    constexpr std::size_t longest = 6000;
    return text.size() < longest ? text : text.substr(0, text.rfind('\n', longest) + 1);
}

} // namespace

std::vector<std::string> kernelSeeds()
{
    std::vector<std::string> seeds = samplesIn("tests/data/h100/kernels", ".cu");
    for (const char* folder : {"tests/data/h100/fixes/rewritten", "tests/model/kernel/pasted"}) {
        for (std::string& source : samplesIn(folder, ".cu"))
            seeds.push_back(std::move(source));
    }
    // These have the corners of the language.
    const std::string macros = "#define DECLARE(...) __VA_ARGS__\n#define CASE(...) long body(int t, int n) { "
                               "__VA_ARGS__ } __global__ void k(char* a) { a[body(threadIdx.x, 5)] = 0; }\n";
    const std::string cases = samplesIn("tests/model/kernel", "languagecases.h").at(0);
    const std::size_t first = cases.find("\nCASE(");
    for (std::size_t at = first, next = 0; at != std::string::npos; at = next) {
        next = cases.find("\nCASE(", at + 1);
        seeds.push_back(macros + cases.substr(0, first) + cases.substr(at, next - at));
    }
    return seeds;
}

std::vector<std::string> ptxSeeds()
{
    std::vector<std::string> seeds = samplesIn("tests/data/h100/ptx", ".ptx");
    std::erase_if(seeds, [](const std::string& seed) { return seed.size() > 8000; });
    return seeds;
}

std::vector<std::string> ttgirSeeds()
{
    std::vector<std::string> seeds = samplesIn("tests/data/h100/ptx", ".ttgir");
    std::ranges::transform(seeds, seeds.begin(), beginningOf);
    return seeds;
}

std::vector<std::string> patternSeeds()
{
    std::vector<std::string> seeds{"(threadIdx.x ^ s) % 7 + sizeof(int2) * min(n, 3)\nthreadIdx.x < 9 && !(s & 1)\n-8"};
    for (const Lesson& lesson : builtInLessons()) {
        for (const LessonPage& page : lesson.pages) {
            if (const UserInput& input = page.scenario.input; input.kind == InputKind::Pattern)
                seeds.push_back(input.pattern.index + '\n' + input.pattern.when + '\n'
                                + std::to_string(input.pattern.base));
        }
    }
    return seeds;
}

std::vector<std::string> tileSeeds()
{
    std::vector<std::string> seeds;
    for (const Json& pair : parseJson(samplesIn("tests/data/h100/tiles", ".json").at(0)))
        seeds.push_back(pair["use"].get<std::string>() + '\n' + pair["layout"].get<std::string>());
    const Json vectors = parseJson(samplesIn("tests/data/layouts", ".json").at(0));
    for (std::size_t i = 0; i < vectors.size(); i += 4)
        seeds.push_back("load(0, 0)\n" + vectors[i]["text"].get<std::string>());
    return seeds;
}

std::vector<std::string> relayoutSeeds()
{
    return {"pad:1", "pad:-1@33+swizzle:3,2,3", "transpose:32x32+pad:4", "swizzle:2,1,-3"};
}

std::vector<std::string> addressListSeeds()
{
    using namespace std::string_literals;
    return {"# warp 0\n128\n\n0x84 // second\n88h\n140u\n144.0\n1.48e+02\n",
            "0, null, None, -, 16,,24,",
            "address\n1,024\n1,152",
            "uint64_t a[3] = {0x80ULL, 0x84ULL,\n  0x88ULL, };",
            "tensor([[0, 4], [8, 12]], device='cuda:0')",
            "Here are 3 of them:\n```text\n0 4 8\n```\nfrom run 7",
            "Thread 3 -> Address 140\r\nT1 → 0x8C\r\nlane 0: inactive",
            "addr=0x8c tid=1 size=4\ntid=0 addr=0x80",
            R"([{"thread": 1, "address": 4}, {"thread": 0, "address": null}])",
            "\xEF\xBB\xBFTitle\nThread;Address (hex);active\n0;80;1\n1;\"84\";0\n",
            "| warp | lane | address |\n|---|---|---|\n| 0 | 0 | 128 |\n| 1 | 1 | 132 |\n",
            "thread\t0\t1\t2\naddress\t0\t4\t8\n",
            "\xFF\xFE"
            "4\0 \0"
            "8\0\n\0"s};
}

std::vector<std::string> traceSeeds(TraceFormat format)
{
    std::vector<std::string> samples = samplesIn("tests/data/traces");
    for (std::string& requests : samplesIn("tests/data/h100", ".jsonl"))
        samples.push_back(std::move(requests));
    samples.emplace_back(R"({"op": "ldmatrix", "matrices": 1, "addresses": [0, 16, 32, 48, 64, 80, 96, "0x70"]})"
                         "\n"
                         R"({"space": "local", "op": "store", "width": 8, "addresses": [0, null, 8], "label": "a", )"
                         R"("kernel": "k", "block": [1, 0, 0], "warp": 2})");
    samples.emplace_back("Title\nKernel;Launch;PC;Source line;CTA;Warp;Lane;Active;Addr\n"
                         "k;1;0x10;7;\"1,0,0\";0;0;1;128\nk;1;0x20;8;\"1,0,0\";1;1;0;132\n");
    std::vector<std::string> seeds;
    for (const std::string& sample : samples) {
        if (identifyTrace(Input::fromBytes(sample)).format == format)
            seeds.push_back(beginningOf(sample));
    }
    return seeds;
}

std::vector<std::string> packedSeeds()
{
    const std::string text = traceSeeds(TraceFormat::AccelSim).at(0);
    std::string wide = "\xFF\xFE";
    for (const char c : text)
        wide += {c == '\n' ? '\r' : c, '\0'};
    return {test::xz(text),
            test::gzip(text),
            test::zstd(text),
            test::gzip(text) + test::gzip(text),
            test::zstd(wide),
            wide,
            test::gzip(test::zstd(text))};
}

std::vector<std::string> profileSeeds()
{
    std::vector<std::string> seeds;
    for (const char* ending : {".txt", ".csv", ".xz"}) {
        for (std::string& sample : samplesIn("tests/data/profiles", ending))
            seeds.push_back(beginningOf(Input::fromBytes(std::move(sample)).content(largestDocument)));
    }
    // Whole, the raw page's rows are too long for a seed, and advice comes too late in its file.
    seeds.emplace_back("ID,Kernel Name,Grid Size,Block Size,l1tex__t_bytes_pipe_lsu_mem_global_op_ld.sum\n,,,,Kbyte\n"
                       "0,k,\"(2, 1, 1)\",\"(64, 1, 1)\",65.54\n");
    seeds.emplace_back("k (2, 1, 1)x(64, 1, 1), Context 1, Stream 7\nOPT This kernel has uncoalesced shared accesses "
                       "resulting in a total of 16 excessive\nwavefronts (25% of the total 64 wavefronts).\n");
    return seeds;
}

std::vector<std::string> scenarioSeeds()
{
    std::vector<std::string> seeds = samplesIn("tests/data/scenarios");
    for (const LessonPage* example : builtInExamples())
        seeds.push_back(writeScenario(example->scenario));
    Scenario other{.gpu = {.custom = prettyJson({{"extends", "sm_35"}, {"banks", 16}})},
                   .input = {.kind = InputKind::Lanes, .lanes = {.addresses = {0, std::nullopt, 8}}}};
    seeds.push_back("<svg><metadata id=\"" + std::string(figureScenarioKey) + "\">" + writeScenario(other)
                    + "</metadata></svg>");
    other.input = {.kind = InputKind::Trace, .trace = {.text = traceSeeds(TraceFormat::RequestFile).back()}};
    seeds.push_back(pngWithScenario("\x89PNG\r\n\x1a\n" + std::string(4, '\0') + "IENDxxxx", writeScenario(other)));
    other.selection.kept = {{{Space::Shared, Operation::Load, 8}, 3, {0, 256}}};
    seeds.push_back(writeScenario(other));
    return seeds;
}

std::vector<std::string> handInSeeds()
{
    return samplesIn("tests/data/homework", ".json");
}

std::vector<std::string> framingSeeds()
{
    return {"lane:3", "bank:0@2", "transaction:1", "element:A,2,5", "0..7", "-0x20..96"};
}

std::vector<std::string> lessonSeeds()
{
    return samplesIn("resources/lessons");
}

std::vector<std::string> architectureSeeds()
{
    std::vector<std::string> seeds;
    for (const std::string& file : samplesIn("resources/architectures")) {
        const Json description = gpuDescriptions(parseJson(file)).back();
        const std::string id = JsonField(description)["id"].text();
        seeds.push_back(description.dump());
        seeds.push_back(changedCopyJson(id, "copy", sizesOf(architectureNamed(id))));
    }
    return seeds;
}

} // namespace coalescope::fuzz
