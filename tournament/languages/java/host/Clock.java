package pigtournament;

import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZonedDateTime;
import java.util.Calendar;
import java.util.SplittableRandom;

/**
 * Stands in for the clock, so that each load has a time of its own. Many loads fit in one second,
 * and on the true clock all of them would take the same luck from it.
 *
 * <p>bytecode/patching.py points an entrant's classes at it, so its public members mirror the ones
 * that they replace. Each `now` has a class to itself, since they differ only in what they return.
 */
public final class Clock {
    private static final Duration LARGEST_SHIFT = Duration.ofDays(365);

    private static Duration shift = Duration.ZERO;

    private Clock() {}

    static void startLoad(SplittableRandom luck) {
        shift = Duration.ofNanos(luck.nextLong(LARGEST_SHIFT.toNanos()));
    }

    public static long currentTimeMillis() {
        return System.currentTimeMillis() + shift.toMillis();
    }

    public static long nanoTime() {
        return System.nanoTime() + shift.toNanos();
    }

    public static Calendar getInstance() {
        Calendar calendar = Calendar.getInstance();
        calendar.setTimeInMillis(currentTimeMillis());
        return calendar;
    }

    public static final class OfInstant {
        public static Instant now() {
            return Instant.now().plus(shift);
        }
    }

    public static final class OfZonedDateTime {
        public static ZonedDateTime now() {
            return ZonedDateTime.now().plus(shift);
        }
    }

    public static final class OfLocalDateTime {
        public static LocalDateTime now() {
            return OfZonedDateTime.now().toLocalDateTime();
        }
    }

    public static final class OfLocalDate {
        public static LocalDate now() {
            return OfZonedDateTime.now().toLocalDate();
        }
    }

    public static final class OfLocalTime {
        public static LocalTime now() {
            return OfZonedDateTime.now().toLocalTime();
        }
    }

    /** Only the first constructor reads the clock, but every `new Date` comes here. */
    @SuppressWarnings("deprecation")
    public static class Date extends java.util.Date {
        public Date() {
            super(currentTimeMillis());
        }

        public Date(long milliseconds) {
            super(milliseconds);
        }

        public Date(String text) {
            super(text);
        }

        public Date(int year, int month, int day) {
            super(year, month, day);
        }

        public Date(int year, int month, int day, int hour, int minute) {
            super(year, month, day, hour, minute);
        }

        public Date(int year, int month, int day, int hour, int minute, int second) {
            super(year, month, day, hour, minute, second);
        }
    }
}
