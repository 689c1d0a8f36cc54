#include "views/widgets/inputs/accesskindform.h"

#include "model/memory/elementtype.h"
#include "model/text/wording.h"
#include "views/controls/controls.h"

namespace coalescope {
namespace {

constexpr std::array<std::pair<Operation, int>, 9> operationChoices{{{Operation::Load, 0},
                                                                     {Operation::Store, 0},
                                                                     {Operation::Atomic, 0},
                                                                     {Operation::Load, 1},
                                                                     {Operation::Load, 2},
                                                                     {Operation::Load, 4},
                                                                     {Operation::Store, 1},
                                                                     {Operation::Store, 2},
                                                                     {Operation::Store, 4}}};

} // namespace

AccessKindForm::AccessKindForm(QFormLayout* form, QObject* parent)
    : QObject(parent)
    , m_space(makeCombo("Memory space"))
    , m_operation(makeCombo("Operation"))
    , m_type(makeCombo("Element type"))
{
    for (Space space : allSpaces)
        m_space->addItem(qt(capitalized(std::string(nameOf(space)))));
    for (const auto& [operation, matrices] : operationChoices) {
        m_operation->addItem(qt(matrices ? Instruction{Space::Shared, operation, 16, matrices}.text()
                                         : capitalized(std::string(nameOf(operation)))));
    }
    for (const ElementType& element : commonElementTypes())
        addType(element.name);
    for (QComboBox* combo : {m_space, m_operation, m_type}) {
        form->addRow(combo->objectName(), combo);
        connect(combo, &QComboBox::activated, this, [this, combo] {
            // Matrices live in shared memory only, so the choice just made wins over the other.
            AccessKind chosen = kind();
            if (chosen.matrices && combo == m_operation)
                chosen.space = Space::Shared;
            else if (chosen.space != Space::Shared)
                chosen.matrices = 0;
            emit kindEdited(chosen);
        });
    }
}

void AccessKindForm::addType(const std::string& name)
{
    m_type->addItem(QString("%1 (%2 B)").arg(qt(name)).arg(elementTypeNamed(name).bytes), qt(name));
}

void AccessKindForm::setKind(const AccessKind& kind)
{
    m_space->setCurrentIndex(static_cast<int>(kind.space));
    const auto choice
        = std::find(operationChoices.begin(), operationChoices.end(), std::pair(kind.operation, kind.matrices));
    m_operation->setCurrentIndex(
        choice == operationChoices.end() ? 0 : static_cast<int>(choice - operationChoices.begin()));
    if (m_type->findData(qt(kind.type)) < 0)
        addType(kind.type);
    m_type->setCurrentIndex(m_type->findData(qt(kind.type)));
}

AccessKind AccessKindForm::kind() const
{
    const auto [operation, matrices] = operationChoices.at(static_cast<std::size_t>(m_operation->currentIndex()));
    return {allSpaces.at(static_cast<std::size_t>(m_space->currentIndex())), operation, matrices,
            m_type->currentData().toString().toStdString()};
}

} // namespace coalescope
