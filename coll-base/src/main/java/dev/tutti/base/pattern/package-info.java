/** What algorithms are built from: a base class, the arithmetic of rings, trees and butterflies, and shared phases. */
package dev.tutti.base.pattern;
