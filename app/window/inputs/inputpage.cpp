#include "app/window/inputs/inputpage.h"

#include "app/session/document/workspace.h"

namespace coalescope {

InputPage::InputPage(InputKind kind, Workspace& workspace)
    : m_workspace(workspace)
    , m_kind(kind)
{
}

bool InputPage::isEdited() const
{
    return m_workspace.document.scenario().input.kind == m_kind;
}

bool InputPage::isEvaluated() const
{
    return m_workspace.evaluator.live().workload && m_workspace.evaluator.scenario().input.kind == m_kind;
}

} // namespace coalescope
