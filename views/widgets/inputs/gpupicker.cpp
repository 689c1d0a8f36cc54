#include "views/widgets/inputs/gpupicker.h"

#include "views/controls/controls.h"

namespace coalescope {

GpuPicker::GpuPicker(const QString& name, QWidget* parent)
    : QWidget(parent)
    , m_gpu(makeCombo(name))
    , m_l1(makeCombo(name + " L1 mode", {"L2 only", "Through L1"}))
    , m_banks(makeCombo(name + " bank mode", {"4-byte banks", "8-byte banks"}))
{
    makeRow({m_gpu, m_l1, m_banks}, this);
    m_gpu->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    m_l1->setToolTip("The compiler's choice for global loads: -Xptxas -dlcm=cg or ca");
    m_banks->setToolTip("The choice made with cudaDeviceSetSharedMemConfig");
    for (const Architecture& gpu : builtInArchitectures())
        m_gpu->addItem(qt(gpu.title()), qt(gpu.id));
    m_builtInItems = m_gpu->count();

    connect(m_gpu, &QComboBox::activated, this, [this](int index) {
        if (index < m_builtInItems)
            emit chosen(m_choice->switchedTo(m_gpu->itemData(index).toString().toStdString()));
    });
    connect(m_l1, &QComboBox::activated, this, [this](int index) {
        emit chosen({m_choice->id, m_choice->custom, {index == 1, m_choice->modes.bankBytes}});
    });
    connect(m_banks, &QComboBox::activated, this, [this](int index) {
        emit chosen({m_choice->id, m_choice->custom, {m_choice->modes.l1, index == 1 ? 8 : 4}});
    });
}

void GpuPicker::setChoice(const GpuChoice& choice)
{
    if (std::exchange(m_choice, choice) == choice)
        return;
    const Architecture gpu = choice.resolve();
    m_gpu->removeItem(m_builtInItems);
    if (!choice.custom.empty())
        m_gpu->addItem(elided(qt(gpu.title()), type::body, metrics::reasonPanelWidth));
    m_gpu->setCurrentIndex(choice.custom.empty() ? m_gpu->findData(qt(gpu.id)) : m_builtInItems);
    m_l1->setVisible(gpu.l1ChangesCounts());
    m_l1->setCurrentIndex(gpu.l1 ? 1 : 0);
    m_banks->setVisible(gpu.bankModes == std::vector{4, 8});
    m_banks->setCurrentIndex(gpu.bankBytes == 8 ? 1 : 0);
}

} // namespace coalescope
