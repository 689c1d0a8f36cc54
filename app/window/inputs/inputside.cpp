#include "app/window/inputs/inputside.h"

#include "app/session/document/workspace.h"
#include "app/window/inputs/kernelpage.h"
#include "app/window/inputs/lanespage.h"
#include "app/window/inputs/patternpage.h"
#include "app/window/inputs/readingsbar.h"
#include "app/window/inputs/tilepage.h"
#include "app/window/inputs/tracepage.h"
#include "model/workloads/inputtypes.h"
#include "views/controls/controls.h"
#include "views/scene/qttext.h"

#include <QStackedWidget>
#include <QStringList>
#include <QVBoxLayout>
#include <QWidget>

#include <array>
#include <cassert>

namespace coalescope {

namespace {

struct PageMaker {
    InputKind kind;
    InputPage* (*make)(InputKind kind, Workspace& workspace, Stage& stage);
};

template <typename Page>
InputPage* makePage(InputKind kind, Workspace& workspace, Stage& stage)
{
    return new Page(kind, workspace, stage);
}

constexpr std::array pageMakers{
    PageMaker{InputKind::Pattern, makePage<PatternPage>}, PageMaker{InputKind::Lanes, makePage<LanesPage>},
    PageMaker{InputKind::Tile, makePage<TilePage>},       PageMaker{InputKind::Kernel, makePage<KernelPage>},
    PageMaker{InputKind::Trace, makePage<TracePage>},
};

QStringList inputTitles()
{
    QStringList titles;
    for (const InputType& type : inputTypes())
        titles << qt(type.title);
    return titles;
}

} // namespace

InputSide::InputSide(Workspace& workspace, Stage& stage, QWidget* parent)
    : QWidget(parent)
    , m_workspace(workspace)
    , m_tabs(new Segments(inputTitles()))
    , m_stack(new QStackedWidget)
{
    // First, so that a page is on screen by the time that it shows its input.
    connect(&workspace.document, &Document::changed, this, &InputSide::showCurrentPage);
    connect(m_tabs, &Segments::picked, this, [this](int index) { m_workspace.switchTo(InputKind{index}); });

    assert(pageMakers.size() == inputTypes().size());
    for (const PageMaker& maker : pageMakers) {
        InputPage* page = m_pages.emplace_back(maker.make(maker.kind, workspace, stage));
        m_stack->addWidget(page);
        connect(page, &InputPage::pasteRequested, this, &InputSide::pasteRequested);
        connect(page, &InputPage::openRequested, this, &InputSide::openRequested);
    }

    m_tabs->layout()->setContentsMargins(metrics::panelPadding, metrics::panelPadding, metrics::panelPadding, 0);
    QVBoxLayout* column = makeColumn(this);
    column->setSpacing(0);
    column->addWidget(m_tabs);
    column->addWidget(m_stack, 1);
    column->addWidget(new ReadingsBar(workspace));
}

void InputSide::setLecture(bool lecture)
{
    m_lecture = lecture;
    m_tabs->setVisible(!lecture);
    for (InputPage* page : m_pages)
        page->setLecture(lecture);
    showCurrentPage();
}

void InputSide::showCurrentPage()
{
    const UserInput& input = m_workspace.document.scenario().input;
    setVisible(!m_lecture || typeOf(input).hasSource);
    m_tabs->setCurrent(static_cast<int>(input.kind));
    m_stack->setCurrentIndex(static_cast<int>(input.kind));
}

} // namespace coalescope
