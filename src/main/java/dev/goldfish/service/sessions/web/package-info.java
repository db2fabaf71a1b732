/** The controllers, requests and responses of the /sessions endpoints. */
@NullMarked
package dev.goldfish.service.sessions.web;

import org.jspecify.annotations.NullMarked;
