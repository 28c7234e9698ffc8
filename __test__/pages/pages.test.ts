// The suites are in one test file so that they share one browser.

import './dashboard'
import './playground'
