// The search for fixes. Each candidate is applied to the source, compiled again and estimated on a sample of the warps.
// Those that help are combined, and the best few are then counted on the whole launch.

#include "model/advice/advice.h"

#include "model/advice/candidates.h"
#include "model/advice/tilefixes.h"
#include "model/analysis/verify.h"
#include "model/frontends/ptx/semantics/copies.h"
#include "model/text/wording.h"
#include "model/workloads/inputtypes.h"

#include <fmt/format.h>

#include <deque>

namespace coalescope {
namespace advice {
namespace {

constexpr std::size_t mostFixes = 5;

/// What a kernel costs on each of the GPUs.
using Outcomes = std::vector<Outcome>;

Counts sumOf(const Outcomes& outcomes)
{
    Counts all;
    for (const Outcome& outcome : outcomes)
        all += outcome.totals.sum();
    return all;
}

/// A change and what the kernel then costs.
struct Trial {
    const Candidate* candidate = nullptr; ///< null for several in one
    Change change;
    Outcomes outcomes;
    bool isUndoneByMerging = false;

    std::pair<std::uint64_t, std::int64_t> rank() const
    {
        return {sumOf(outcomes).excess(), change.rewrite.memoryBytes};
    }
};

std::ptrdiff_t inexactIn(const Outcome& outcome)
{
    return std::count_if(outcome.warnings.begin(), outcome.warnings.end(),
                         [](const Diagnostic& w) { return w.clearsExact(); });
}

/// Any swizzle makes an asynchronous copy's wavefronts a lower bound. The fix is then not called exact.
bool isOfCopy(const Diagnostic& warning)
{
    return warning.subject.name == ptx::asynchronousCopySubject;
}

/// What the compiler does to a rewrite is no reason to withhold it.
std::ptrdiff_t doubtsIn(const Outcome& outcome)
{
    return std::ranges::count_if(
        outcome.warnings, [](const Diagnostic& w) { return w.kind != Diagnostic::Kind::Optimised && !isOfCopy(w); });
}

std::ptrdiff_t gapsIn(const Outcome& outcome)
{
    return std::ranges::count_if(outcome.warnings, [](const Diagnostic& w) { return w.leavesGap() && !isOfCopy(w); });
}

/// No memory space pays for another, and there is no new doubt.
bool isNoWorse(const Outcome& after, const Outcome& before)
{
    const auto paysMore = [&](Space space) { return after.totals.sum(space).cost() > before.totals.sum(space).cost(); };
    return std::none_of(allSpaces.begin(), allSpaces.end(), paysMore) && gapsIn(after) <= gapsIn(before)
        && doubtsIn(after) <= doubtsIn(before);
}

bool isBetter(const Outcomes& after, const Outcomes& before)
{
    return sumOf(after).excess() < sumOf(before).excess() && sumOf(after).cost() < sumOf(before).cost()
        && std::equal(after.begin(), after.end(), before.begin(), isNoWorse);
}

void rankTrials(std::vector<Trial>& trials)
{
    // Among equals, the order in which they were proposed.
    std::sort(trials.begin(), trials.end(), [](const Trial& a, const Trial& b) {
        if (a.isUndoneByMerging != b.isUndoneByMerging)
            return b.isUndoneByMerging;
        return a.rank() != b.rank() ? a.rank() < b.rank() : std::less<>()(a.candidate, b.candidate);
    });
}

std::vector<Fix> fixesOf(const std::vector<Trial>& trials, const Subjects& subjects, const Outcomes& before, bool whole)
{
    std::vector<Fix> fixes;
    fixes.reserve(trials.size());
    for (const Trial& trial : trials) {
        const Change& change = trial.change;
        Fix& fix = fixes.emplace_back(Fix{.title = change.title,
                                          .rewrite = change.rewrite,
                                          .source = textOf(change.rewrite.input),
                                          .exact = whole,
                                          .memory = change.memory()});
        for (std::size_t i = 0; i < before.size(); ++i) {
            fix.costs.push_back({subjects[i].gpu().id, before[i].totals, trial.outcomes[i].totals});
            fix.exact &= !inexactIn(before[i]) && !inexactIn(trial.outcomes[i]);
        }
        fix.gain = gainOf(fix);
    }
    return fixes;
}

class Search {
public:
    explicit Search(const Subjects& subjects)
        : m_subjects(subjects)
        , m_subject(subjects.front())
        , m_candidates(candidatesFor(subjects, m_refusals))
        , m_before(estimate(m_subject.input()))
    {
    }

    const Outcomes& before() const { return m_before; }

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
    Outcomes estimate(const UserInput& input) const
    {
        Outcomes outcomes;
        for (const Subject& subject : m_subjects)
            outcomes.push_back(estimateOn(compiled(input, subject.gpu()), subject.sample().warps, subject.job()));
        return outcomes;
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
            return sumOf(estimate(input)).cost();
        };
        const std::uint64_t before = mergedCost(m_subject.input());
        for (Trial& trial : trials) {
            trial.isUndoneByMerging = mergedCost(trial.change.rewrite.input) >= before;
            if (trial.isUndoneByMerging)
                trial.change.rewrite.notes.emplace(trial.change.rewrite.notes.begin(),
                                                   "If the compiler merges adjacent accesses, as it is likely to, "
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
            trial.outcomes = estimate(trial.change.rewrite.input);
            if (isBetter(trial.outcomes, earlier ? earlier->outcomes : m_before))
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

    const Subjects& m_subjects;
    const Subject& m_subject; ///< the first, on whose GPU the source is rewritten
    Refusals m_refusals;
    std::vector<Candidate> m_candidates;
    Outcomes m_before;
};

/// Drops a rewrite that computes something else, and tells of it in `declined`.
void prove(std::vector<Fix>& fixes, const Subject& subject, std::vector<std::string>* declined)
{
    for (Fix& fix : subject.isPattern() ? std::span<Fix>() : fixes) {
        fix.proof = verifyEdit(subject.input(), fix.rewrite.input, subject.gpu(),
                               {ProofOptions::quickBudget, fix.rewrite.moves}, subject.job());
        if (fix.proof->same == false && declined)
            declined->push_back(fmt::format("{} was not offered: {}", inQuotes(fix.title, 200), fix.proof->why));
    }
    std::erase_if(fixes, [](const Fix& fix) { return fix.proof && fix.proof->same == false; });
}

std::vector<Fix> countedInFull(const Subjects& subjects, std::vector<Trial> trials, const Job& job)
{
    double done = 0;
    const Job part{job.cancel,
                   [&](double fraction) { job.report((done + fraction) / static_cast<double>(trials.size() + 1)); }};
    const auto count = [&](const UserInput& input) {
        Outcomes outcomes;
        for (const Subject& subject : subjects)
            outcomes.push_back(countWhole(compiled(input, subject.gpu()), part));
        return outcomes;
    };
    const Outcomes before = count(subjects.front().input());
    std::vector<Trial> held;
    for (Trial& trial : trials) {
        ++done;
        try {
            trial.outcomes = count(trial.change.rewrite.input);
        } catch (const InputError&) {
            continue;
        }
        if (isBetter(trial.outcomes, before))
            held.push_back(trial);
    }
    rankTrials(held);
    return fixesOf(held, subjects, before, true);
}

} // namespace
} // namespace advice

std::vector<Fix> suggestFixes(const UserInput& input, const std::vector<GpuChoice>& gpus, const Job& job,
                              const std::function<void(const std::vector<Fix>&)>& sampled,
                              std::vector<std::string>* declined)
{
    if (typeOf(input).hasTile)
        return tileFixes(input, gpus, job, declined);
    if (typeOf(input).isCompiled() && declined)
        declined->emplace_back("PTX cannot be rewritten. Ask for a fix of its source, or try layouts on an array with "
                               "Open in Tile or --relayout.");
    if (!typeOf(input).code)
        return {};
    // A fix is for the source, whatever layouts are being tried on it.
    UserInput asWritten = input;
    asWritten.options().relayouts.clear();
    try {
        advice::Subjects subjects;
        for (const GpuChoice& gpu : gpus)
            subjects.emplace_back(asWritten, gpu.resolve(), job);
        advice::Search search(subjects);
        const auto trials = search.run();
        if (declined)
            *declined = search.declined();
        if (sampled)
            sampled(advice::fixesOf(trials, subjects, search.before(), false));
        std::vector<Fix> fixes = trials.empty() ? std::vector<Fix>() : advice::countedInFull(subjects, trials, job);
        advice::prove(fixes, subjects.front(), declined);
        return fixes;
    } catch (const InputError& error) {
        throw error.inFile(typeOf(input).file(input));
    }
}

} // namespace coalescope
