// Keeps a list of the places whose value a thread holds, as a compiler's value numbering does. An entry goes at a
// barrier, at a loop, at a store that may alias it, and at the end of the branch that made it.

#include "model/program/passes/forwarding.h"

#include "model/program/passes/linearforms.h"

#include <algorithm>
#include <cstdint>
#include <vector>

namespace coalescope::ir {

namespace {

class Forwarder {
public:
    Forwarder(const Program& program, std::vector<AccessNote>& notes, bool apply)
        : m_forms(program)
        , m_notes(notes)
        , m_apply(apply)
    {
    }

    void visit(ProgramStep& step)
    {
        if (step.op == Op::Access)
            access(step);
        else if (step.op == Op::Barrier || step.op == Op::Fence || step.op == Op::Loop || step.op == Op::Repeat)
            m_held.clear();
        else if (step.op == Op::Else || step.op == Op::End)
            std::erase_if(m_held, [&](const Held& held) { return held.depth > step.depth; });
        else if (step.op == Op::Keep || step.op == Op::Exit)
            markAllSeen();
        m_depth += opensConstruct(step.op) - (step.op == Op::End);
    }

private:
    struct Held {
        ProgramStep* step = nullptr;
        const LinearForms::Terms* terms = nullptr;
        std::int64_t begin = 0;
        int depth = 0;
        bool isUnseenStore = false; ///< nothing can have read it yet
    };

    const AccessNote& noteOf(const Held& held) const { return m_notes[held.step->target]; }

    bool isSamePlace(const Held& a, const Held& b) const
    {
        const AccessNote& first = noteOf(a);
        const AccessNote& second = noteOf(b);
        return a.begin == b.begin && first.instruction.width == second.instruction.width
            && first.instruction.space == second.instruction.space && *a.terms == *b.terms;
    }

    bool mayOverlap(const Held& a, const Held& b) const
    {
        if (!mayAlias(noteOf(a), noteOf(b)))
            return false;
        if (noteOf(a).array != noteOf(b).array || *a.terms != *b.terms)
            return true;
        return a.begin < addScaled(b.begin, noteOf(b).instruction.width)
            && b.begin < addScaled(a.begin, noteOf(a).instruction.width);
    }

    void markAllSeen()
    {
        for (Held& held : m_held)
            held.isUnseenStore = false;
    }

    void drop(ProgramStep& step)
    {
        m_notes[step.target].mergeable = true;
        if (m_apply)
            step.op = Op::Nothing;
    }

    void access(ProgramStep& step)
    {
        constexpr std::size_t mostHeld = 64;
        const AccessNote& note = m_notes[step.target];
        if (note.instruction.space == Space::Constant)
            return;
        const bool loads = note.instruction.operation == Operation::Load;
        const LinearForms::Form& form = m_forms.formOf(step.a);
        const Held now{&step, &form.terms, addScaled(form.offset, step.number), m_depth, !loads};
        const auto same = std::find_if(m_held.begin(), m_held.end(),
                                       [&](const Held& held) { return !note.isFixed && isSamePlace(held, now); });

        if (loads) {
            if (same != m_held.end())
                return drop(step);
            for (Held& held : m_held)
                held.isUnseenStore = held.isUnseenStore && !mayOverlap(held, now);
        } else {
            if (same != m_held.end() && same->isUnseenStore && same->depth == m_depth)
                drop(*same->step);
            std::erase_if(m_held, [&](const Held& held) { return mayOverlap(held, now); });
        }
        if (note.isFixed)
            return;
        if (m_held.size() == mostHeld)
            m_held.erase(m_held.begin());
        m_held.push_back(now);
    }

    const LinearForms m_forms;
    std::vector<AccessNote>& m_notes;
    bool m_apply;
    std::vector<Held> m_held;
    int m_depth = 0;
};

} // namespace

void forwardValues(Program& program, std::vector<AccessNote>& notes, bool apply)
{
    if (notes.size() < 2)
        return;
    Forwarder forwarder(program, notes, apply);
    for (ProgramStep& step : program.steps)
        forwarder.visit(step);
    std::erase_if(program.steps, [](const ProgramStep& step) { return step.op == Op::Nothing; });
}

} // namespace coalescope::ir
