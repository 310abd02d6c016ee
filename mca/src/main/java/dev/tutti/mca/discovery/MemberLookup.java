package dev.tutti.mca.discovery;

import java.lang.classfile.constantpool.MemberRefEntry;
import java.lang.invoke.MethodType;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Method;

/** Looks up the method or field that a class file refers to. */
final class MemberLookup {
    private MemberLookup() {}

    /** Returns whether a type declares or inherits the member. */
    static boolean has(Class<?> type, MemberRefEntry member) {
        if (declares(type, member.name().stringValue(), member.type().stringValue())) {
            return true;
        }
        if (member.name().equalsString("<init>")) {
            return false;
        }
        for (Class<?> inherited : type.getInterfaces()) {
            if (has(inherited, member)) {
                return true;
            }
        }
        Class<?> parent = type.isInterface() ? Object.class : type.getSuperclass();
        return parent != null && has(parent, member);
    }

    private static boolean declares(Class<?> type, String name, String descriptor) {
        if (name.equals("<init>")) {
            for (Constructor<?> constructor : type.getDeclaredConstructors()) {
                if (descriptor.equals(descriptor(void.class, constructor.getParameterTypes()))) {
                    return true;
                }
            }
        } else if (descriptor.startsWith("(")) {
            for (Method method : type.getDeclaredMethods()) {
                if (method.getName().equals(name)
                        && descriptor.equals(descriptor(method.getReturnType(), method.getParameterTypes()))) {
                    return true;
                }
            }
        } else {
            for (Field field : type.getDeclaredFields()) {
                if (field.getName().equals(name)
                        && descriptor.equals(field.getType().descriptorString())) {
                    return true;
                }
            }
        }
        return false;
    }

    private static String descriptor(Class<?> result, Class<?>[] parameters) {
        return MethodType.methodType(result, parameters).descriptorString();
    }
}
