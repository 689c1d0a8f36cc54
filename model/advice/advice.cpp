// The search for fixes. Each candidate is applied to the source, compiled again and estimated on a sample of the warps.
// Those that help are combined, and the best few are then counted on the whole launch.

#include "model/advice/advice.h"

#include "model/advice/candidates.h"
#include "model/text/wording.h"
#include "model/workloads/inputtypes.h"

#include <fmt/format.h>

namespace coalescope {
namespace advice {
namespace {

constexpr std::size_t mostFixes = 5;

/// A change and what the kernel then costs.
struct Trial {
    const Candidate* candidate = nullptr; ///< null for several in one
    Change change;
    Outcome outcome;

    std::pair<std::uint64_t, std::int64_t> rank() const
    {
        return {outcome.totals.sum().excess(), change.rewrite.memoryBytes};
    }
};

std::ptrdiff_t inexactIn(const Outcome& outcome)
{
    return std::count_if(outcome.warnings.begin(), outcome.warnings.end(),
                         [](const Diagnostic& w) { return w.clearsExact(); });
}

/// What the compiler does to a rewrite is no reason to withhold it.
std::ptrdiff_t doubtsIn(const Outcome& outcome)
{
    return std::count_if(outcome.warnings.begin(), outcome.warnings.end(),
                         [](const Diagnostic& w) { return w.kind != Diagnostic::Kind::Optimised; });
}

std::ptrdiff_t gapsIn(const Outcome& outcome)
{
    return std::count_if(outcome.warnings.begin(), outcome.warnings.end(), std::mem_fn(&Diagnostic::leavesGap));
}

/// Less excess and less cost, with no memory space paying for another and no new doubt.
bool isBetter(const Outcome& after, const Outcome& before)
{
    const auto paysMore = [&](Space space) { return after.totals.sum(space).cost() > before.totals.sum(space).cost(); };
    return after.totals.sum().excess() < before.totals.sum().excess()
        && after.totals.sum().cost() < before.totals.sum().cost()
        && std::none_of(allSpaces.begin(), allSpaces.end(), paysMore) && gapsIn(after) <= gapsIn(before)
        && doubtsIn(after) <= doubtsIn(before);
}

std::string gainOf(const Trial& trial, const Outcome& before)
{
    const Counts was = before.totals.sum();
    const Counts now = trial.outcome.totals.sum();
    std::string gain;
    if (now.transactions != was.transactions) {
        const bool sectors = was.transactions == was.sectors && now.transactions == now.sectors;
        gain += fmt::format("{} → {} · ", grouped(was.transactions),
                            counted(now.transactions, sectors ? "sector" : "transaction"));
    }
    if (now.conflicts() != was.conflicts())
        gain += fmt::format("{} → {} · ", grouped(was.conflicts()), counted(now.conflicts(), "conflict"));
    std::string memory;
    for (const auto& [unit, bytes] : trial.change.memory()) {
        memory += fmt::format("{}{} {} memory{}", memory.empty() ? "" : " · ",
                              byteSize(static_cast<std::uint64_t>(std::abs(bytes))), bytes < 0 ? "less" : "more",
                              unit.empty() ? "" : " per " + unit);
    }
    return gain + (memory.empty() ? "no extra memory" : memory);
}

void rankTrials(std::vector<Trial>& trials)
{
    // Among equals, the order in which they were proposed.
    std::sort(trials.begin(), trials.end(), [](const Trial& a, const Trial& b) {
        return a.rank() != b.rank() ? a.rank() < b.rank() : std::less<>()(a.candidate, b.candidate);
    });
}

std::vector<Fix> fixesOf(const std::vector<Trial>& trials, const Outcome& before, bool whole)
{
    std::vector<Fix> fixes;
    fixes.reserve(trials.size());
    for (const Trial& trial : trials) {
        fixes.push_back({trial.change.title, gainOf(trial, before), trial.change.rewrite,
                         textOf(trial.change.rewrite.input), before.totals, trial.outcome.totals,
                         whole && !inexactIn(before) && !inexactIn(trial.outcome), trial.change.memory()});
    }
    return fixes;
}

class Search {
public:
    explicit Search(const Subject& subject)
        : m_subject(subject)
        , m_candidates(candidatesFor(subject, m_refusals))
        , m_before(subject.input().options().merge ? estimate(subject.input()) : subject.sample().outcome)
    {
    }

    const Outcome& before() const { return m_before; }

    /// After `run`.
    std::vector<std::string> declined() const
    {
        std::vector<std::string> sentences;
        for (const auto& [target, cause] : m_refusals)
            sentences.push_back(fmt::format("{} was not rewritten: {}.", target, cause));
        return sentences;
    }

    /// Best first.
    std::vector<Trial> run()
    {
        std::vector<Trial> trials;
        for (const Candidate& candidate : m_candidates) {
            if (auto trial = attempt(candidate, nullptr))
                trials.push_back(std::move(*trial));
        }
        for (const Trial& trial : trials)
            m_refusals.erase(trial.candidate->target);
        rankTrials(trials);
        const std::vector<Trial> singles = distinct(trials);
        trials = singles;
        // Those who would rather leave their subscripts alone get a combination too.
        for (bool reorders : {true, false}) {
            if (auto trial = combined(singles, reorders))
                trials.push_back(std::move(*trial));
        }
        rankTrials(trials);
        trials = distinct(trials);
        trials.resize(std::min(trials.size(), mostFixes));
        noteMerging(trials);
        return trials;
    }

private:
    Outcome estimate(const UserInput& input) const
    {
        return estimateOn(compiled(input, m_subject.gpu()), m_subject.sample().warps, m_subject.job());
    }

    /// The compiler joins adjacent accesses, which can do as much as a fix, and a new layout may keep it from that.
    void noteMerging(std::vector<Trial>& trials) const
    {
        const auto& sites = m_subject.kernel().sites;
        if (trials.empty() || m_subject.input().options().merge
            || std::none_of(sites.begin(), sites.end(), [](const AccessSite& site) { return site.mergeable; }))
            return;
        const auto mergedCost = [&](UserInput input) {
            input.options().merge = true;
            return estimate(input).totals.sum().cost();
        };
        const std::uint64_t before = mergedCost(m_subject.input());
        for (Trial& trial : trials) {
            if (mergedCost(trial.change.rewrite.input) >= before)
                trial.change.rewrite.notes.emplace_back("If the compiler merges adjacent accesses, as it is likely to, "
                                                        "this gains nothing and may cost more.");
        }
    }

    /// Nothing if the change is refused, or is no better than the input or the `earlier` change that it builds on.
    std::optional<Trial> attempt(const Candidate& candidate, const Trial* earlier)
    {
        m_subject.job().stopIfCancelled();
        try {
            Trial trial{earlier ? nullptr : &candidate};
            trial.change = earlier ? earlier->change.then(candidate.make(
                                         Subject(earlier->change.rewrite.input, m_subject.gpu(), m_subject.job())))
                                   : candidate.make(m_subject);
            trial.outcome = estimate(trial.change.rewrite.input);
            if (isBetter(trial.outcome, earlier ? earlier->outcome : m_before))
                return trial;
        } catch (const InputError& error) {
            // The other kinds are guesses, and one that does not apply is not worth a word.
            if (!earlier && candidate.kind <= Candidate::Kind::Fields)
                m_refusals.emplace(candidate.target, error.cause());
        }
        return std::nullopt;
    }

    /// The best change of each target, one after another for as long as each helps.
    std::optional<Trial> combined(const std::vector<Trial>& singles, bool reorders)
    {
        std::optional<Trial> sum;
        std::set<std::string> done;
        for (const Trial& single : singles) {
            const Candidate& candidate = *single.candidate;
            const bool isReordering
                = candidate.kind == Candidate::Kind::Swizzle || candidate.kind == Candidate::Kind::Transposition;
            if ((isReordering && !reorders) || done.contains(candidate.target) || (sum && sum->rank().first == 0))
                continue;
            if (auto next = sum ? attempt(candidate, &*sum) : single) {
                sum = std::move(next);
                done.insert(candidate.target);
            }
        }
        return done.size() > 1 ? sum : std::nullopt;
    }

    /// Keeps the first of trials that say nearly the same.
    static std::vector<Trial> distinct(const std::vector<Trial>& ranked)
    {
        std::vector<Trial> kept;
        for (const Trial& trial : ranked) {
            const auto covers = [&](const Trial& better) {
                if (textOf(better.change.rewrite.input) == textOf(trial.change.rewrite.input))
                    return true;
                if (!better.candidate || !trial.candidate || better.candidate->target != trial.candidate->target)
                    return false;
                // Transposing a tile mostly moves conflicts elsewhere, so it has to be as good as the best.
                return better.candidate->kind == trial.candidate->kind
                    || (trial.candidate->kind == Candidate::Kind::Transposition
                        && better.rank().first < trial.rank().first);
            };
            if (std::none_of(kept.begin(), kept.end(), covers))
                kept.push_back(trial);
        }
        return kept;
    }

    const Subject& m_subject;
    Refusals m_refusals;
    std::vector<Candidate> m_candidates;
    Outcome m_before;
};

std::vector<Fix> verified(const Subject& subject, std::vector<Trial> trials, const Job& job)
{
    double done = 0;
    const Job part{job.cancel,
                   [&](double fraction) { job.report((done + fraction) / static_cast<double>(trials.size() + 1)); }};
    const Outcome before = countWhole(compiled(subject.input(), subject.gpu()), part);
    std::vector<Trial> held;
    for (Trial& trial : trials) {
        ++done;
        try {
            trial.outcome = countWhole(compiled(trial.change.rewrite.input, subject.gpu()), part);
        } catch (const InputError&) {
            continue;
        }
        if (isBetter(trial.outcome, before))
            held.push_back(trial);
    }
    rankTrials(held);
    return fixesOf(held, before, true);
}

} // namespace
} // namespace advice

std::vector<Fix> suggestFixes(const UserInput& input, const GpuChoice& gpu, const Job& job,
                              const std::function<void(const std::vector<Fix>&)>& sampled,
                              std::vector<std::string>* declined)
{
    if (!typeOf(input).code)
        return {};
    try {
        const advice::Subject subject(input, gpu.resolve(), job);
        advice::Search search(subject);
        const auto trials = search.run();
        if (declined)
            *declined = search.declined();
        if (sampled)
            sampled(advice::fixesOf(trials, search.before(), false));
        return trials.empty() ? std::vector<Fix>() : advice::verified(subject, trials, job);
    } catch (const InputError& error) {
        throw error.inFile(typeOf(input).file(input));
    }
}

} // namespace coalescope
